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
    walker->identity = blob->identity;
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

typedef struct {
    const ki_local_file *file;
    ki_choice choice;
} chosen_file;

typedef struct {
    ki_walker walker;
    const ki_input *input;
    chosen_file *chosen;
    size_t count;
} folder_walk;

/* One file, with a walker of its own. Free the label whatever happens. */
typedef struct {
    ki_walker walker;
    ki_identity identity;
    ki_buffer label;
    ki_item item;
} file_walk;

static kingest_status describe_file(file_walk *w, const ki_local_file *file, kingest_error *err) {
    w->identity = ki_stamp_identity(file->stamp);
    w->walker.identity = w->identity.text;
    KI_TRY(ki_append_name(&w->label, (ki_span){file->path, file->hidden}, err));
    w->walker.hidden = w->label.size;
    KI_TRY(ki_append_name(&w->label, ki_span_of(file->path + file->hidden), err));
    w->item = ki_item_of(&w->walker, ki_buffer_string(&w->label), file->stamp.size,
                         file->stamp.modified.tv_sec);
    return KINGEST_OK;
}

static kingest_status open_file(file_walk *w, const chosen_file *chosen, bool sole,
                                kingest_error *err) {
    ki_watch *watch = w->walker.watch;
    KI_TRY(ki_watch_check(watch, err));
    KI_TRY(describe_file(w, chosen->file, err));
    w->item.choice = chosen->choice;
    w->item.member.sole = sole;
    /* From here, the file's cursor keeps its account. */
    ki_watch_expect(watch, -(int64_t)planned_bytes(w->item.member.size, chosen->choice));
    ki_blob *blob;
    if (ki_file_open(chosen->file->path, w->item.label, &chosen->file->stamp, watch, &blob, err) !=
        KINGEST_OK)
        return ki_walker_refuse(&w->walker, &w->item, err);
    ki_cursor cursor;
    ki_cursor_init(&cursor, blob, watch);
    kingest_status status = visit_blob(&w->walker, w->item, &cursor, err);
    ki_cursor_destroy(&cursor);
    ki_blob_free(blob);
    return status;
}

static kingest_status visit_file(void *shared, size_t index, size_t thread, kingest_error *err) {
    const folder_walk *folder = shared;
    file_walk w = {.walker = folder->walker};
    w.walker.thread = thread;
    kingest_status status = open_file(&w, &folder->chosen[index], folder->count == 1, err);
    ki_buffer_free(&w.label);
    return status;
}

static kingest_status choose_file(folder_walk *folder, file_walk *w, const ki_local_file *file,
                                  kingest_error *err) {
    KI_TRY(describe_file(w, file, err));
    KI_TRY(ki_walker_choose(&w->walker, &w->item, err));
    if (w->item.choice == KI_SKIP)
        return KINGEST_OK;
    chosen_file *chosen = KI_ADD(folder->chosen, folder->count);
    if (!chosen)
        return ki_out_of_memory(err);
    *chosen = (chosen_file){file, w->item.choice};
    ki_watch_expect(w->walker.watch, (int64_t)planned_bytes(file->stamp.size, chosen->choice));
    return KINGEST_OK;
}

static kingest_status walk_files(folder_walk *folder, kingest_error *err) {
    for (size_t i = 0; i < folder->input->file_count; i++) {
        file_walk w = {.walker = folder->walker};
        kingest_status status = choose_file(folder, &w, &folder->input->files[i], err);
        ki_buffer_free(&w.label);
        KI_TRY(status);
    }
    return ki_team_each(folder->walker.visitor->team, folder->walker.thread, folder->count,
                        visit_file, folder, err);
}

kingest_status ki_walk(ki_input *input, const ki_visitor *visitor, ki_watch *watch,
                       kingest_error *err) {
    ki_walker walker = {.visitor = visitor, .watch = watch, .thread = visitor->thread};
    kingest_status status;
    if (input->blob) {
        ki_cursor cursor;
        ki_cursor_init(&cursor, input->blob, watch);
        status = walk_blob(&walker, &cursor, input->named, err);
        ki_cursor_destroy(&cursor);
    } else {
        folder_walk folder = {.walker = walker, .input = input};
        status = walk_files(&folder, err);
        free(folder.chosen);
    }
    return status;
}
