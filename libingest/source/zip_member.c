#include "source/zip_member.h"

#include "base/crc.h"
#include "source/foreign.h"

enum { DEFLATE64 = 9, BZIP2 = 12, LZMA = 14, ZSTD = 93, XZ = 95, PPMD = 98 };

static bool is_rare(unsigned method) {
    return method == BZIP2 || method == LZMA || method == ZSTD || method == XZ || method == PPMD;
}

static bool is_inflated(const ki_zip_member *member) {
    const ki_zip_entry *entry = &member->entry;
    return entry->method == KI_ZIP_DEFLATE && !(entry->flags & KI_ZIP_ENCRYPTED) &&
           (member->open_ended || entry->stored);
}

static kingest_status read_descriptor(ki_zip_member *member, kingest_error *err) {
    ki_reader *reader = member->reader;
    const char *bytes;
    KI_TRY(ki_reader_need(reader, KI_ZIP_DESCRIPTOR_SPAN, &bytes, err));
    size_t length =
        ki_zip_match_descriptor(bytes, reader->position - member->start, &member->entry);
    if (!length)
        return ki_fail_damaged(err, member->label, "its size is wrong");
    ki_reader_consume(reader, length);
    member->end = reader->position;
    member->open_ended = false;
    return KINGEST_OK;
}

/* How many of the next bytes, up to `most`, are surely data. Only a descriptor ends it, and only
 * one that gives the right size is this member's: others may belong to a zip inside it. */
static kingest_status measure_data(ki_zip_member *member, size_t most, size_t *count,
                                   kingest_error *err) {
    ki_reader *reader = member->reader;
    const char *bytes;
    KI_TRY(ki_reader_need(reader, KI_ZIP_DESCRIPTOR_SPAN, &bytes, err));
    *count = KI_MIN(most, ki_reader_buffered(reader) - KI_ZIP_DESCRIPTOR_SPAN + 1);
    ki_zip_entry unused;
    const char *found;
    for (size_t at = 0; (found = memmem(bytes + at, *count + 3 - at, KI_ZIP_DESCRIPTOR, 4)); at++) {
        at = (size_t)(found - bytes);
        if (ki_zip_match_descriptor(found, reader->position + at - member->start, &unused)) {
            *count = at;
            break;
        }
    }
    return *count ? KINGEST_OK : read_descriptor(member, err);
}

static kingest_status read_stored(ki_zip_member *member, void *into, size_t capacity, size_t *got,
                                  kingest_error *err) {
    ki_reader *reader = member->reader;
    size_t count = KI_MIN(capacity, member->end - reader->position);
    if (member->open_ended)
        KI_TRY(measure_data(member, capacity, &count, err));
    *got = 0;
    if (!count)
        return KINGEST_OK;
    KI_TRY(reader->source.read(&reader->source, into, count, got, err));
    return *got ? KINGEST_OK : ki_fail_cut(err, reader->name);
}

static kingest_status read_stored_bytes(ki_source *self, void *into, size_t capacity, size_t *got,
                                        kingest_error *err) {
    ki_zip_member *member = (ki_zip_member *)((char *)self - offsetof(ki_zip_member, stored_bytes));
    return read_stored(member, into, capacity, got, err);
}

static kingest_status read_deflated(ki_zip_member *member, void *into, size_t capacity, size_t *got,
                                    kingest_error *err) {
    KI_TRY(ki_inflate(member->inflater, member->reader, member->end, into, capacity, got, err));
    if (*got)
        return KINGEST_OK;
    if (member->open_ended)
        return read_descriptor(member, err);
    if (member->reader->position != member->end)
        return ki_fail_damaged(err, member->label, "its size is wrong");
    return KINGEST_OK;
}

/* libarchive sees a zip of this member alone. It is never asked to read past the last byte, where
 * it reports errors in sound LZMA data; the checksum here judges instead. */
static kingest_status read_rare(ki_zip_member *member, void *into, size_t capacity, size_t *got,
                                kingest_error *err) {
    capacity = KI_MIN(capacity, member->entry.size - member->size);
    if (!capacity)
        return KINGEST_OK;
    if (!member->rare) {
        ki_reader_init(&member->rare_input, &member->stored_bytes, member->label, KI_READER_CHUNK);
        ki_zip_append_local(&member->rare_input.buffer, &member->entry);
        KI_TRY(ki_buffer_check(&member->rare_input.buffer, err));
        KI_TRY(ki_decompress(&member->rare_input, KI_ZIP, &member->rare, err));
    }
    return member->rare->read(member->rare, into, capacity, got, err);
}

static kingest_status read_verified(ki_zip_member *member, void *into, size_t capacity, size_t *got,
                                    kingest_error *err) {
    if (is_inflated(member))
        KI_TRY(read_deflated(member, into, capacity, got, err));
    else if (is_rare(member->entry.method))
        KI_TRY(read_rare(member, into, capacity, got, err));
    else
        KI_TRY(read_stored(member, into, capacity, got, err));
    member->crc = ki_crc32(member->crc, into, *got);
    member->size += *got;
    if (member->open_ended)
        return KINGEST_OK;
    if (*got ? member->size > member->entry.size : member->size != member->entry.size)
        return ki_fail_damaged(err, member->label, "its size is wrong");
    if (!*got && member->crc != member->entry.crc)
        return ki_fail_damaged(err, member->label, "its checksum is wrong");
    return KINGEST_OK;
}

static kingest_status read_member(ki_source *self, void *into, size_t capacity, size_t *got,
                                  kingest_error *err) {
    ki_zip_member *member = (ki_zip_member *)self;
    *got = 0;
    KI_TRY(ki_repeat(&member->failure, err));
    kingest_status status = read_verified(member, into, capacity, got, err);
    if (status != KINGEST_OK)
        member->failure = *err;
    return status;
}

static kingest_status prepare(ki_zip_member *member, kingest_error *err) {
    unsigned method = member->entry.method;
    if (member->entry.flags & KI_ZIP_ENCRYPTED)
        return ki_fail_encrypted(err, member->label);
    if (method == KI_ZIP_DEFLATE)
        return ki_inflater_start(&member->inflater, member->label, err);
    if (method != KI_ZIP_STORED && !is_rare(method))
        return ki_fail(err, KINGEST_EDATA,
                       "%s is packed with zip method %u%s, which is not supported. Unpack it with "
                       "unzip or 7z first",
                       member->label, method, method == DEFLATE64 ? " (Deflate64)" : "");
    if (method != KI_ZIP_STORED && member->open_ended)
        return ki_fail(err, KINGEST_EDATA,
                       "%s is packed with zip method %u and no size, which is not supported in a "
                       "stream. Save its zip as a file first",
                       member->label, method);
    return KINGEST_OK;
}

static void close_rare(ki_zip_member *member) {
    ki_source_free(member->rare);
    member->rare = NULL;
    ki_reader_destroy(&member->rare_input);
}

void ki_zip_member_start(ki_zip_member *member, ki_reader *reader, const ki_zip_entry *entry,
                         bool open_ended, const char *label) {
    close_rare(member);
    member->source.read = read_member;
    member->stored_bytes.read = read_stored_bytes;
    member->reader = reader;
    member->label = label;
    member->entry = *entry;
    member->open_ended = open_ended;
    member->start = reader->position;
    member->end = open_ended ? UINT64_MAX : reader->position + entry->stored;
    member->size = member->crc = 0;
    member->failure.status = prepare(member, &member->failure);
}

kingest_status ki_zip_member_pass(ki_zip_member *member, kingest_error *err) {
    char unwanted[64 * KI_KIB];
    for (size_t got; member->open_ended;) {
        if (is_inflated(member)) {
            KI_TRY(ki_repeat(&member->failure, err));
            KI_TRY(read_deflated(member, unwanted, sizeof unwanted, &got, err));
        } else {
            KI_TRY(read_stored(member, unwanted, sizeof unwanted, &got, err));
        }
    }
    return ki_reader_skip(member->reader, member->end - member->reader->position, err);
}

void ki_zip_member_destroy(ki_zip_member *member) {
    close_rare(member);
    ki_inflater_free(member->inflater);
}
