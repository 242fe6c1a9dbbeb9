#include "source/foreign.h"

#include <stdio.h>
#include <stdlib.h>

static la_ssize_t give_bytes(struct archive *archive, void *user, const void **bytes) {
    (void)archive;
    ki_foreign *foreign = user;
    ki_reader *reader = foreign->reader;
    uint64_t left = foreign->cursor ? foreign->offset + foreign->size - reader->position : SIZE_MAX;
    ki_span ahead;
    if (ki_reader_peek(reader, left ? 1 : 0, &ahead, &foreign->failure) != KINGEST_OK)
        return ARCHIVE_FATAL;
    ahead.size = KI_MIN(ahead.size, left);
    ki_reader_consume(reader, ahead.size);
    *bytes = ahead.data;
    return (la_ssize_t)ahead.size;
}

static la_int64_t seek_to(struct archive *archive, void *user, la_int64_t distance, int whence) {
    (void)archive;
    ki_foreign *foreign = user;
    uint64_t here = foreign->reader->position - foreign->offset;
    uint64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? here : foreign->size;
    uint64_t target = from + (uint64_t)distance, at = foreign->offset + target;
    if (target > foreign->size)
        (void)ki_fail_cut(&foreign->failure, foreign->name);
    else if (ki_cursor_seek(foreign->cursor, at, at, &foreign->failure) == KINGEST_OK)
        return (la_int64_t)target;
    return ARCHIVE_FATAL;
}

static kingest_status explain(const ki_foreign *foreign, const char *name, kingest_error *err) {
    KI_TRY(ki_repeat(&foreign->failure, err));
    const char *why = ki_archive.error_string(foreign->archive);
    if (why && strcasestr(why, "encrypted"))
        return ki_fail_encrypted(err, name);
    if (why && strcasestr(why, "truncated"))
        return ki_fail_cut(err, foreign->name);
    return ki_fail(err, KINGEST_EDATA,
                   "%s is damaged, or packed in a way that is not supported%s%s. Download or copy "
                   "it again, or unpack it first",
                   name, why ? ": " : "", why ? why : "");
}

static kingest_status read_entry(ki_source *self, void *into, size_t capacity, size_t *got,
                                 kingest_error *err) {
    ki_foreign *foreign = (ki_foreign *)self;
    /* Any status counts: a wrong checksum is a mere warning to libarchive. */
    la_ssize_t count = ki_archive.read_data(foreign->archive, into, capacity);
    *got = count > 0 ? (size_t)count : 0;
    return count < 0 ? explain(foreign, foreign->label, err) : KINGEST_OK;
}

static int offer_format(struct archive *archive, ki_packing packing) {
    if (packing == KI_TAR)
        return ki_archive.read_support_format_tar(archive);
    if (packing == KI_7Z)
        return ki_archive.read_support_format_7zip(archive);
    if (packing == KI_ZIP)
        return ki_archive.read_support_format_zip_streamable(archive);
    if (ki_archive.read_support_format_raw(archive) ||
        ki_archive.read_support_format_empty(archive))
        return ARCHIVE_FATAL;
    if (packing == KI_BZIP2)
        return ki_archive.read_support_filter_bzip2(archive);
    return packing == KI_XZ ? ki_archive.read_support_filter_xz(archive)
                            : ki_archive.read_support_filter_zstd(archive);
}

kingest_status ki_foreign_open(ki_foreign *foreign, kingest_error *err) {
    KI_TRY(ki_load_archive(err));
    foreign->source.read = read_entry;
    foreign->label = foreign->name;
    struct archive *archive = foreign->archive = ki_archive.read_new();
    if (!archive)
        return ki_out_of_memory(err);
    if (!ki_is_compression(foreign->packing))
        foreign->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (offer_format(archive, foreign->packing) != ARCHIVE_OK ||
        ki_archive.read_set_seek_callback(archive, foreign->cursor ? seek_to : NULL) !=
            ARCHIVE_OK ||
        ki_archive.read_open(archive, foreign, NULL, give_bytes, NULL) != ARCHIVE_OK)
        return explain(foreign, foreign->name, err);
    /* A header that the filter declines would pass through as if it were the content. */
    if (ki_is_compression(foreign->packing) && ki_archive.filter_count(archive) < 2)
        return ki_fail_damaged(err, foreign->name, "its header is not valid");
    return KINGEST_OK;
}

kingest_status ki_foreign_next(ki_foreign *foreign, struct archive_entry **entry,
                               kingest_error *err) {
    locale_t before = uselocale(foreign->utf8); /* for this thread alone */
    int result = ki_archive.read_next_header(foreign->archive, entry);
    /* The name is converted when it is first asked for. A warning may be about its encoding. */
    bool named =
        (result == ARCHIVE_OK || result == ARCHIVE_WARN) && ki_archive.entry_pathname(*entry);
    (void)uselocale(before);
    if (result == ARCHIVE_EOF)
        *entry = NULL;
    return named || result == ARCHIVE_EOF ? KINGEST_OK : explain(foreign, foreign->name, err);
}

void ki_foreign_close(ki_foreign *foreign) {
    if (foreign->archive)
        (void)ki_archive.read_free(foreign->archive);
    if (foreign->utf8)
        freelocale(foreign->utf8);
}

/* libarchive ends quietly where what follows a stream does not look like another. */
static kingest_status check_nothing_follows(ki_foreign *foreign, kingest_error *err) {
    KI_TRY(ki_reader_drain(foreign->reader, err));
    if ((uint64_t)ki_archive.filter_bytes(foreign->archive, -1) != foreign->reader->position)
        return ki_fail_damaged(err, foreign->name, "its end is not compressed data");
    return KINGEST_OK;
}

static kingest_status read_content(ki_source *self, void *into, size_t capacity, size_t *got,
                                   kingest_error *err) {
    ki_foreign *foreign = (ki_foreign *)self;
    *got = 0;
    if (ki_archive.format(foreign->archive) != ARCHIVE_FORMAT_EMPTY)
        KI_TRY(read_entry(self, into, capacity, got, err));
    return *got || foreign->packing == KI_ZIP ? KINGEST_OK : check_nothing_follows(foreign, err);
}

static void free_content(ki_source *self) {
    ki_foreign_close((ki_foreign *)self);
    free(self);
}

kingest_status ki_decompress(ki_reader *reader, ki_packing packing, ki_source **out,
                             kingest_error *err) {
    ki_foreign *foreign = malloc(sizeof *foreign);
    if (!foreign)
        return ki_out_of_memory(err);
    *foreign = (ki_foreign){.reader = reader, .packing = packing, .name = reader->name};
    struct archive_entry *entry;
    kingest_status status = ki_foreign_open(foreign, err);
    if (status == KINGEST_OK)
        status = ki_foreign_next(foreign, &entry, err);
    foreign->source = (ki_source){read_content, free_content};
    if (status == KINGEST_OK)
        *out = &foreign->source;
    else
        free_content(&foreign->source);
    return status;
}
