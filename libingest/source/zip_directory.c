/* Reads a seekable zip by its directory, and of its members only the chosen ones. */
#include <stdio.h>
#include <stdlib.h>

#include "source/walker.h"
#include "source/zip_member.h"

/* The memory for chosen members. When they need more, the rest of the directory is read again. */
#define BATCH_BYTES (16 * KI_MIB)
/* A guess at what a local header's extra and a descriptor add to a member. */
#define HEADER_ALLOWANCE 128
/* Always cheaper to read than to leave out. */
#define SMALL_GAP (16 * KI_KIB)
/* In a verdict, beside the choice. */
#define RENAMED 0x10

typedef struct {
    ki_zip_entry entry;
    uint64_t end; /* of the range that is planned for it */
    size_t label; /* an offset in `labels` */
    uint64_t planned;
    ki_choice choice;
} chosen;

/* What one thread reads members with. */
typedef struct {
    ki_walker walker;
    ki_cursor *cursor; /* the walk's for its own thread, else `own` */
    ki_cursor own;
    ki_zip_member member;
} lane;

typedef struct {
    ki_scope *scope;
    ki_cursor *cursor;
    ki_zip_end directory;
    ki_buffer verdicts; /* a byte for each entry */
    bool whole;         /* every member is wanted to its end, and they are in order */

    size_t chosen_count;

    chosen *batch;
    size_t count;
    ki_buffer labels;
    size_t batched_entries;  /* how many entries have been through a batch */
    uint64_t batched_offset; /* where the next of them is */

    ki_team *team; /* NULL unless its members can be read side by side */
    lane *lanes[KI_MOST_LANES];
} zip_walk;

static uint64_t planned_bytes(const ki_zip_entry *entry, ki_span name, ki_choice choice) {
    uint64_t data = choice == KI_PEEK ? KI_MIN(entry->stored, KI_PEEK_RANGE) : entry->stored;
    return choice == KI_SKIP ? 0 : KI_ZIP_LOCAL_SIZE + name.size + data;
}

static bool batch_is_full(const zip_walk *zip) {
    return zip->count * sizeof *zip->batch + zip->labels.size >= BATCH_BYTES;
}

/* Takes the entry that was just read and labelled. */
static kingest_status add_to_batch(zip_walk *zip, const ki_zip_entry *entry, ki_span name,
                                   ki_choice choice, kingest_error *err) {
    zip->batched_entries++;
    zip->batched_offset = zip->cursor->reader.position;
    if (choice == KI_SKIP)
        return KINGEST_OK;
    chosen *added = KI_ADD(zip->batch, zip->count);
    if (!added)
        return ki_out_of_memory(err);
    uint64_t planned = planned_bytes(entry, name, choice);
    *added = (chosen){*entry, entry->offset + planned + HEADER_ALLOWANCE, zip->labels.size, planned,
                      choice};
    ki_buffer_append(&zip->labels, zip->scope->label.data, zip->scope->label.size + 1);
    return ki_buffer_check(&zip->labels, err);
}

static kingest_status seek_directory(zip_walk *zip, kingest_error *err) {
    uint64_t end = zip->directory.offset + zip->directory.size;
    return ki_cursor_seek(zip->cursor, zip->batched_offset, end, err);
}

/* Asks about every member, and fills the first batch. */
static kingest_status choose_all(zip_walk *zip, kingest_error *err) {
    ki_reader *reader = &zip->cursor->reader;
    const ki_zip_end *directory = &zip->directory;
    uint64_t planned = 0, stored = 0, last_offset = 0;
    KI_TRY(seek_directory(zip, err));
    while (reader->position < directory->offset + directory->size) {
        ki_zip_entry entry;
        ki_span name;
        ki_item item = {.choice = KI_SKIP};
        KI_TRY(ki_zip_read_central(reader, &entry, &name, err));
        /* Members that share their bytes are how a small zip unpacks without end. */
        stored += entry.stored;
        if (stored > directory->offset || entry.offset + entry.stored > directory->offset)
            return ki_fail_damaged(err, reader->name, "its members overlap");
        if (!entry.link)
            KI_TRY(ki_scope_choose(zip->scope, name, zip->verdicts.size + 1, entry.size,
                                   entry.modified, &item, err));
        ki_buffer_byte(&zip->verdicts, (int)item.choice | (item.renamed ? RENAMED : 0));
        if (!batch_is_full(zip))
            KI_TRY(add_to_batch(zip, &entry, name, item.choice, err));
        bool left_out = item.choice == KI_PEEK || (item.choice == KI_SKIP && item.member.path);
        zip->whole &= !left_out && entry.offset >= last_offset && !batch_is_full(zip);
        last_offset = entry.offset;
        planned += planned_bytes(&entry, name, item.choice);
        zip->chosen_count += item.choice != KI_SKIP;
    }
    KI_TRY(ki_buffer_check(&zip->verdicts, err));
    /* Some writers let the count wrap instead of using zip64. */
    if ((uint16_t)zip->verdicts.size != (uint16_t)directory->count &&
        directory->count != UINT16_MAX)
        return ki_fail_damaged(err, reader->name, "its directory has lost members");
    ki_name_set_free(&zip->scope->seen);
    if (zip->team) /* each member's cursor takes its share over */
        ki_watch_expect(zip->cursor->watch, (int64_t)planned);
    else
        ki_cursor_expect(zip->cursor, zip->whole ? zip->cursor->blob->size : planned);
    return KINGEST_OK;
}

static kingest_status refill_batch(zip_walk *zip, kingest_error *err) {
    zip->count = zip->labels.size = 0;
    KI_TRY(seek_directory(zip, err));
    while (zip->batched_entries < zip->verdicts.size && !batch_is_full(zip)) {
        ki_zip_entry entry;
        ki_span name;
        int verdict = (unsigned char)zip->verdicts.data[zip->batched_entries];
        KI_TRY(ki_zip_read_central(&zip->cursor->reader, &entry, &name, err));
        KI_TRY(ki_scope_label(zip->scope, name, verdict & RENAMED ? zip->batched_entries + 1 : 0,
                              err));
        KI_TRY(add_to_batch(zip, &entry, name, (ki_choice)(verdict & ~RENAMED), err));
    }
    return KINGEST_OK;
}

/* Lets a member's range run on through the next one's, where the gap between them costs little
 * beside a round trip, and little beside the bytes that are wanted. */
static void join_ranges(zip_walk *zip) {
    uint64_t next_size = 0;
    for (size_t i = zip->count; i-- > 0;) {
        chosen *member = &zip->batch[i];
        uint64_t size = member->end - member->entry.offset;
        uint64_t gap = KI_MIN(SMALL_GAP + next_size / 4, ki_cursor_reach(zip->cursor));
        bool read_to_end = size > member->entry.stored;
        if (zip->whole)
            member->end = zip->cursor->blob->size;
        else if (next_size && read_to_end && member[1].entry.offset > member->entry.offset &&
                 member[1].entry.offset <= member->end + gap)
            member->end = KI_MAX(member->end, member[1].end);
        next_size = size;
    }
}

static kingest_status open_member(lane *l, const chosen *member, const char *label,
                                  kingest_error *err) {
    ki_reader *reader = &l->cursor->reader;
    ki_zip_entry local;
    ki_span name;
    KI_TRY(ki_cursor_seek(l->cursor, member->entry.offset, member->end, err));
    if (ki_zip_read_local(reader, &local, &name, err) != KINGEST_OK ||
        local.name_crc != member->entry.name_crc)
        return ki_fail_damaged(err, label, "its header does not match the archive's directory");
    ki_zip_member_start(&l->member, reader, &member->entry, false, label);
    return KINGEST_OK;
}

static lane *lane_of(zip_walk *zip, size_t thread) {
    const ki_walker *walker = zip->scope->walker;
    lane *l = zip->lanes[thread];
    if (l || !(l = zip->lanes[thread] = calloc(1, sizeof *l)))
        return l;
    l->walker = *walker;
    l->walker.thread = thread;
    l->cursor = thread == walker->thread ? zip->cursor : &l->own;
    if (l->cursor == &l->own)
        ki_cursor_init(&l->own, zip->cursor->blob, walker->watch);
    return l;
}

static void free_lane(lane *l, ki_walker *walker) {
    if (!l)
        return;
    walker->stopped |= l->walker.stopped;
    walker->unverified |= l->walker.unverified;
    ki_zip_member_destroy(&l->member);
    if (l->cursor == &l->own)
        ki_cursor_destroy(&l->own);
    free(l);
}

static kingest_status visit_member(void *shared, size_t index, size_t thread, kingest_error *err) {
    zip_walk *zip = shared;
    const chosen *member = &zip->batch[index];
    const ki_zip_entry *entry = &member->entry;
    lane *l = lane_of(zip, thread);
    if (!l)
        return ki_out_of_memory(err);
    if (zip->team) {
        ki_watch_expect(l->walker.watch, -(int64_t)member->planned);
        ki_cursor_expect(l->cursor, member->planned);
    }
    ki_item item =
        ki_item_of(&l->walker, zip->labels.data + member->label, entry->size, entry->modified);
    item.choice = member->choice;
    item.member.sole = zip->chosen_count == 1 && zip->scope->archive->unasked;
    (void)snprintf(item.member.checksum, KI_CHECKSUM_SIZE, "crc32:%08x", (unsigned)entry->crc);
    if (open_member(l, member, item.label, err) != KINGEST_OK) {
        KI_TRY(ki_repeat(&l->cursor->reader.failure, err));
        return ki_walker_refuse(&l->walker, &item, err);
    }
    if (entry->method == KI_ZIP_STORED && entry->size == entry->stored) {
        item.cursor = l->cursor;
        item.offset = l->member.start;
    }
    KI_TRY(ki_walker_visit(&l->walker, &item, &l->member.source, err));
    return ki_repeat(&l->cursor->reader.failure, err);
}

/* A server's hash of the whole file is checked only when one transfer runs from start to end. */
static kingest_status finish_whole(zip_walk *zip, kingest_error *err) {
    ki_cursor *cursor = zip->cursor;
    bool unbroken = zip->whole && cursor->start == 0;
    if (!unbroken || cursor->at + ki_cursor_reach(cursor) < zip->directory.offset)
        return KINGEST_OK;
    return ki_reader_drain(&cursor->reader, err);
}

static kingest_status visit_all(zip_walk *zip, kingest_error *err) {
    bool found;
    KI_TRY(ki_zip_find_end(zip->cursor, &zip->directory, &found, err));
    if (!found)
        return ki_fail(err, KINGEST_EDATA,
                       "%s is cut short or damaged: the directory at the end of a zip is missing. "
                       "Download or copy it again",
                       zip->scope->archive->label);
    if (zip->directory.part)
        return ki_fail(err, KINGEST_EDATA,
                       "%s is the last part of a split zip. Join the parts first, with zip -s 0",
                       zip->scope->archive->label);
    zip->batched_offset = zip->directory.offset;
    KI_TRY(choose_all(zip, err));
    if (zip->whole)
        KI_TRY(ki_cursor_seek(zip->cursor, 0, zip->cursor->blob->size, err));
    for (;;) {
        join_ranges(zip);
        KI_TRY(ki_team_each(zip->team, zip->scope->walker->thread, zip->count, visit_member, zip,
                            err));
        if (zip->batched_entries == zip->verdicts.size)
            return finish_whole(zip, err);
        KI_TRY(refill_batch(zip, err));
    }
}

kingest_status ki_walk_zip_directory(ki_scope *scope, kingest_error *err) {
    ki_cursor *cursor = scope->archive->cursor;
    zip_walk zip = {.scope = scope,
                    .cursor = cursor,
                    .whole = cursor->blob->remote,
                    .team = cursor->blob->remote ? NULL : scope->walker->visitor->team};
    kingest_status status = visit_all(&zip, err);
    for (size_t i = 0; i < KI_MOST_LANES; i++)
        free_lane(zip.lanes[i], scope->walker);
    ki_buffer_free(&zip.verdicts);
    ki_buffer_free(&zip.labels);
    free(zip.batch);
    return status;
}
