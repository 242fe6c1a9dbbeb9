/* The top of a walk: one blob, or the files of a folder. */
#include <stdlib.h>

#include "source/walker.h"
#include "source/zip.h"

static uint64_t planned_bytes(uint64_t size, ki_choice choice) {
    if (choice == KI_SKIP || size == KINGEST_UNKNOWN_SIZE)
        return 0;
    return choice == KI_PEEK ? KI_MIN(size, 2 * KI_PEEK_RANGE) : size;
}

/* The cursor has consumed nothing yet. */
static kingest_status visit_blob(ki_walker *walker, ki_item item, ki_cursor *cursor,
                                 kingest_error *err) {
    uint64_t planned = planned_bytes(cursor->blob->size, item.choice);
    if (cursor->blob->seekable) {
        item.cursor = cursor;
        KI_TRY(ki_cursor_seek(cursor, 0, planned, err));
    }
    ki_cursor_expect(cursor, planned - KI_MIN(planned, cursor->at));
    return ki_walker_visit(walker, &item, &cursor->reader.source, err);
}

/* What a seekable blob is on the outside. Where its name says zip, looking at the end first saves a
 * round trip. */
static kingest_status outer_packing(ki_cursor *cursor, ki_packing *packing, kingest_error *err) {
    if (ki_has_suffix(cursor->blob->name, ".zip")) {
        ki_zip_end end;
        bool found;
        KI_TRY(ki_zip_find_end(cursor, &end, &found, err));
        *packing = KI_ZIP;
        if (found)
            return KINGEST_OK;
        KI_TRY(ki_cursor_seek(cursor, 0, 0, err));
    }
    ki_span head;
    KI_TRY(ki_reader_peek(&cursor->reader, KI_HEAD_SIZE, &head, err));
    *packing = ki_packing_of(head, cursor->blob->name);
    return KINGEST_OK;
}

static kingest_status walk_blob(ki_walker *walker, ki_cursor *cursor, bool named,
                                kingest_error *err) {
    const ki_blob *blob = cursor->blob;
    ki_item item = ki_item_of(walker, blob->name, blob->size, blob->modified);
    ki_packing packing = KI_PLAIN;
    if (blob->seekable)
        KI_TRY(outer_packing(cursor, &packing, err));
    bool by_directory = packing == KI_ZIP || packing == KI_7Z;
    item.unasked = by_directory || ki_holds_archive(&cursor->reader);
    KI_TRY(ki_repeat(&cursor->reader.failure, err));
    if (item.unasked) {
        item.choice = KI_UNPACK;
        walker->hidden = strlen(blob->name) + 1;
    } else {
        item.member.named = named;
        item.member.archive = false;
        KI_TRY(ki_walker_choose(walker, &item, err));
    }
    if (by_directory) {
        item.cursor = cursor;
        return ki_walker_enter(walker, &item, packing, NULL, err);
    }
    return item.choice == KI_SKIP ? KINGEST_OK : visit_blob(walker, item, cursor, err);
}

static kingest_status describe_file(ki_walker *walker, const ki_local_file *file, ki_buffer *label,
                                    ki_item *item, kingest_error *err) {
    label->size = 0;
    KI_TRY(ki_append_name(label, (ki_span){file->path, file->hidden}, err));
    walker->hidden = label->size;
    KI_TRY(ki_append_name(label, ki_span_of(file->path + file->hidden), err));
    *item =
        ki_item_of(walker, ki_buffer_string(label), file->stamp.size, file->stamp.modified.tv_sec);
    return KINGEST_OK;
}

static kingest_status visit_file(ki_walker *walker, const ki_local_file *file, const ki_item *item,
                                 kingest_error *err) {
    ki_blob *blob;
    if (ki_file_open(file->path, item->label, &file->stamp, walker->watch, &blob, err) !=
        KINGEST_OK)
        return ki_walker_refuse(walker, item, err);
    ki_cursor cursor;
    ki_cursor_init(&cursor, blob, walker->watch);
    kingest_status status = visit_blob(walker, *item, &cursor, err);
    ki_cursor_destroy(&cursor);
    ki_blob_free(blob);
    return status;
}

static kingest_status walk_files(ki_walker *walker, const ki_input *input, ki_buffer *choices,
                                 ki_buffer *label, kingest_error *err) {
    ki_item item;
    for (size_t i = 0; i < input->file_count; i++) {
        KI_TRY(describe_file(walker, &input->files[i], label, &item, err));
        KI_TRY(ki_walker_choose(walker, &item, err));
        ki_buffer_byte(choices, (int)item.choice);
        ki_watch_expect(walker->watch, (int64_t)planned_bytes(item.member.size, item.choice));
    }
    KI_TRY(ki_buffer_check(choices, err));
    for (size_t i = 0; i < input->file_count; i++) {
        if (choices->data[i] == KI_SKIP)
            continue;
        KI_TRY(ki_watch_check(walker->watch, err));
        KI_TRY(describe_file(walker, &input->files[i], label, &item, err));
        item.choice = (ki_choice)choices->data[i];
        /* From here, the file's cursor keeps its account. */
        ki_watch_expect(walker->watch, -(int64_t)planned_bytes(item.member.size, item.choice));
        KI_TRY(visit_file(walker, &input->files[i], &item, err));
    }
    return KINGEST_OK;
}

kingest_status ki_walk(ki_input *input, const ki_visitor *visitor, ki_watch *watch,
                       kingest_error *err) {
    ki_walker walker = {.visitor = visitor, .watch = watch};
    kingest_status status;
    if (input->blob) {
        ki_cursor cursor;
        ki_cursor_init(&cursor, input->blob, watch);
        status = walk_blob(&walker, &cursor, input->named, err);
        ki_cursor_destroy(&cursor);
    } else {
        ki_buffer choices = {0}, label = {0};
        status = walk_files(&walker, input, &choices, &label, err);
        ki_buffer_free(&choices);
        ki_buffer_free(&label);
    }
    return status;
}
