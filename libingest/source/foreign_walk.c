/* Visits the members of tar and 7z archives. */
#include <stdlib.h>

#include "source/foreign.h"
#include "source/walker.h"

#define TAR_BLOCK 512

static kingest_status visit_entry(ki_scope *scope, ki_foreign *foreign, struct archive_entry *entry,
                                  uint64_t number, kingest_error *err) {
    if (ki_archive.entry_filetype(entry) != AE_IFREG || ki_archive.entry_hardlink(entry))
        return KINGEST_OK;
    ki_walker *walker = scope->walker;
    ki_item item;
    KI_TRY(ki_scope_choose(scope, ki_span_of(ki_archive.entry_pathname(entry)), number,
                           (uint64_t)ki_archive.entry_size(entry), ki_archive.entry_mtime(entry),
                           &item, err));
    if (item.choice == KI_SKIP)
        return KINGEST_OK;
    if (ki_archive.entry_is_encrypted(entry)) {
        (void)ki_fail_encrypted(err, item.label);
        return ki_walker_refuse(walker, &item, err);
    }
    foreign->label = item.label;
    KI_TRY(ki_walker_visit(walker, &item, &foreign->source, err));
    /* A tar has no checksum but that of the stream around it. */
    walker->unverified |= foreign->packing == KI_TAR && !foreign->cursor;
    return ki_repeat(&foreign->failure, err);
}

/* To libarchive, a tar that is cut between two members has simply ended. */
static kingest_status check_tar_end(ki_foreign *foreign, kingest_error *err) {
    struct archive *archive = foreign->archive;
    if (ki_archive.filter_bytes(archive, 0) - ki_archive.read_header_position(archive) < TAR_BLOCK)
        return ki_fail_cut(err, foreign->name);
    return ki_reader_drain(foreign->reader, err);
}

static kingest_status visit_entries(ki_scope *scope, ki_foreign *foreign, kingest_error *err) {
    KI_TRY(ki_foreign_open(foreign, err));
    for (uint64_t number = 1;; number++) {
        struct archive_entry *entry;
        KI_TRY(ki_watch_check(scope->walker->watch, err));
        KI_TRY(ki_foreign_next(foreign, &entry, err));
        if (!entry)
            return foreign->packing == KI_TAR ? check_tar_end(foreign, err) : KINGEST_OK;
        KI_TRY(visit_entry(scope, foreign, entry, number, err));
    }
}

static kingest_status walk_forward(ki_scope *scope, ki_reader *reader, kingest_error *err) {
    ki_foreign foreign = {.reader = reader, .packing = KI_TAR, .name = scope->archive->label};
    bool unverified = scope->walker->unverified;
    kingest_status status = visit_entries(scope, &foreign, err);
    if (status == KINGEST_OK)
        scope->walker->unverified = unverified;
    ki_foreign_close(&foreign);
    return status;
}

static kingest_status walk_in_place(ki_scope *scope, ki_packing packing, ki_cursor *cursor,
                                    uint64_t offset, uint64_t size, kingest_error *err) {
    ki_foreign foreign = {.reader = &cursor->reader,
                          .cursor = cursor,
                          .offset = offset,
                          .size = size,
                          .packing = packing,
                          .name = scope->archive->label};
    if (offset == 0)
        ki_cursor_expect(cursor, size);
    /* A 7z begins with a jump to its end. */
    KI_TRY(ki_cursor_seek(cursor, offset, packing == KI_7Z ? offset : offset + size, err));
    kingest_status status = visit_entries(scope, &foreign, err);
    ki_foreign_close(&foreign);
    return status;
}

kingest_status ki_walk_tar(ki_scope *scope, ki_reader *reader, kingest_error *err) {
    const ki_item *tar = scope->archive;
    /* Inside a zip it is read through, for the zip's checksum. */
    if (tar->cursor && tar->offset == 0)
        return walk_in_place(scope, KI_TAR, tar->cursor, 0, tar->member.size, err);
    return walk_forward(scope, reader, err);
}

static const char *spool_folder(const ki_visitor *visitor) {
    const char *folder = visitor->spool_folder ? visitor->spool_folder : getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

kingest_status ki_walk_7z(ki_scope *scope, ki_reader *reader, kingest_error *err) {
    const ki_item *item = scope->archive;
    if (item->cursor)
        return walk_in_place(scope, KI_7Z, item->cursor, item->offset, item->member.size, err);
    const char *folder = spool_folder(scope->walker->visitor);
    ki_watch_note(scope->walker->watch,
                  "%s is a 7z, which cannot be read as a stream: it is copied to %s for a while",
                  item->label, folder);
    ki_blob *copy;
    KI_TRY(ki_file_spool(&reader->source, folder, item->label, &copy, err));
    ki_cursor cursor;
    ki_cursor_init(&cursor, copy, scope->walker->watch);
    kingest_status status = walk_in_place(scope, KI_7Z, &cursor, 0, copy->size, err);
    ki_cursor_destroy(&cursor);
    ki_blob_free(copy);
    return status;
}
