/* Reads a zip from front to back, by its local headers. */
#include "source/walker.h"
#include "source/zip_member.h"

/* Summed over the members, and over the directory, which must agree. */
static uint64_t fingerprint(const ki_zip_entry *entry) {
    return ((uint64_t)entry->name_crc << 32 | entry->crc) + entry->size + 1;
}

static kingest_status comes_next(ki_reader *reader, const char *signature, bool *found,
                                 kingest_error *err) {
    const char *bytes;
    KI_TRY(ki_reader_need(reader, 4, &bytes, err));
    *found = memcmp(bytes, signature, 4) == 0;
    return KINGEST_OK;
}

static kingest_status check_directory(ki_reader *reader, uint64_t sum, kingest_error *err) {
    for (bool more;;) {
        KI_TRY(comes_next(reader, KI_ZIP_CENTRAL, &more, err));
        if (!more)
            break;
        ki_zip_entry entry;
        ki_span name;
        KI_TRY(ki_zip_read_central(reader, &entry, &name, err));
        sum -= fingerprint(&entry);
    }
    KI_TRY(ki_zip_skip_end(reader, err));
    if (sum)
        return ki_fail_damaged(err, reader->name, "its directory does not match its members");
    return ki_reader_drain(reader, err);
}

static kingest_status visit_next(ki_scope *scope, ki_reader *reader, ki_zip_member *member,
                                 uint64_t number, ki_item *item, kingest_error *err) {
    ki_zip_entry entry;
    ki_span name;
    KI_TRY(ki_zip_read_local(reader, &entry, &name, err));
    bool open_ended = entry.flags & KI_ZIP_HAS_DESCRIPTOR;
    uint64_t size = open_ended ? KINGEST_UNKNOWN_SIZE : entry.size;
    KI_TRY(ki_scope_choose(scope, name, number, size, entry.modified, item, err));
    ki_zip_member_start(member, reader, &entry, open_ended, item->label);
    if (item->choice == KI_SKIP)
        return KINGEST_OK;
    return ki_walker_visit(scope->walker, item, &member->source, err);
}

static kingest_status visit_all(ki_scope *scope, ki_reader *reader, ki_zip_member *member,
                                kingest_error *err) {
    for (uint64_t number = 1, sum = 0;; number++) {
        bool more;
        KI_TRY(comes_next(reader, KI_ZIP_LOCAL, &more, err));
        if (!more)
            return check_directory(reader, sum, err);
        ki_item item;
        KI_TRY(visit_next(scope, reader, member, number, &item, err));
        if (ki_scope_peeked(scope, &item))
            return KINGEST_OK;
        KI_TRY(ki_zip_member_pass(member, err));
        sum += fingerprint(&member->entry);
    }
}

kingest_status ki_walk_zip_stream(ki_scope *scope, ki_reader *reader, kingest_error *err) {
    ki_zip_member member = {0};
    kingest_status status = visit_all(scope, reader, &member, err);
    ki_zip_member_destroy(&member);
    return status;
}
