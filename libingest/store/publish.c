/* A commit syncs what is staged, puts a ledger in place that lists both the old files and the
 * new, and then swaps them. So wherever it stops, the next run knows every file for kingest's. */
#include "store/publish.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/sync.h"
#include "store/owned.h"
#include "store/swap.h"

/* A table on its way into the ledger. */
typedef struct {
    ki_output *output;
    const char *name;
    const char *staged;
    const ki_ledger *checksums;
    uint64_t seal;
} arrival;

/* Takes both paths, which may be NULL. */
static kingest_status add_move(ki_moves *moves, char *staged, char *place, kingest_error *err) {
    ki_move *move = staged && place ? KI_ADD(moves->items, moves->count) : NULL;
    if (move) {
        *move = (ki_move){.staged = staged, .place = place};
        return KINGEST_OK;
    }
    free(staged);
    free(place);
    return ki_out_of_memory(err);
}

/* Lists the staged file at `path` as `file` of the output folder. It is read unless it is `known`.
 */
static kingest_status list_file(arrival *table, const char *path, const char *file,
                                const ki_ledger_entry *known, kingest_error *err) {
    ki_pending *pending = &table->output->pending;
    ki_ledger_entry *entry = KI_ADD(pending->files.entries, pending->files.count);
    if (!entry)
        return ki_out_of_memory(err);
    entry->path = ki_fingerprint(file);
    entry->group = ki_fingerprint(table->name);
    KI_TRY(known ? ki_ledger_confirm(entry, known, path, err)
                 : ki_ledger_measure(entry, path, table->output->watch, err));
    table->seal = ki_seal_add(table->seal, entry);
    return ki_sync_later(&pending->unsynced, path, err);
}

static kingest_status list_part(void *user, const char *path, const struct stat *info,
                                kingest_error *err) {
    arrival *table = user;
    if (S_ISDIR(info->st_mode))
        return ki_sync_later(&table->output->pending.unsynced, path, err);
    char *named = ki_format("%s.parquet", path);
    char *file = named ? ki_format("%s%s", table->name, named + strlen(table->staged)) : NULL;
    kingest_status status =
        !file ? ki_out_of_memory(err)
        : rename(path, named) != 0
            ? ki_fail_disk(err, "create", named)
            : list_file(table, named, file,
                        ki_ledger_find(table->checksums, file + strlen(table->name) + 1), err);
    free(named);
    free(file);
    return status;
}

/* Earlier rejected rows go even when no others come. */
static kingest_status add_rejected(arrival *table, const char *staged, const char *file,
                                   kingest_error *err) {
    ki_output *output = table->output;
    bool any = access(staged, F_OK) == 0;
    if (!any && !(ki_is_real_folder(output->rejected) && ki_output_wrote(output, file)))
        return KINGEST_OK;
    KI_TRY(ki_make_own_folder(output->rejected, err));
    output->pending.moves_rejected = true;
    if (any)
        KI_TRY(list_file(table, staged, file, NULL, err));
    return add_move(&output->pending.moves[KI_TABLE_MOVES], strdup(staged),
                    ki_format("%s/%s", output->folder, file), err);
}

kingest_status ki_output_add_table(ki_output *output, size_t id, const char *table, uint64_t origin,
                                   const ki_ledger *checksums, kingest_error *err) {
    ki_pending *pending = &output->pending;
    KI_TRY(ki_strings_add(&pending->tables, err, "%s", table));
    KI_TRY(ki_list_outgoing(output, table, &pending->files, err));
    char *folder = ki_output_staged_folder(output, id);
    KI_TRY(add_move(&pending->moves[KI_TABLE_MOVES], folder,
                    ki_format("%s/%s", output->folder, table), err));
    size_t first = pending->files.count;
    arrival added = {output, table, folder, checksums, ki_seal_start(origin)};
    KI_TRY(ki_visit_tree(folder, list_part, &added, err));
    char *staged = ki_output_staged_rejected(output, id), *file = ki_rejected_file(table);
    kingest_status status =
        staged && file ? add_rejected(&added, staged, file, err) : ki_out_of_memory(err);
    free(staged);
    free(file);
    for (size_t i = first; i < pending->files.count; i++)
        pending->files.entries[i].seal = added.seal;
    return status;
}

/* Takes `place`, which may be NULL. */
static kingest_status stage_file(ki_output *output, ki_round round, char *place, ki_span text,
                                 kingest_error *err) {
    char *staged =
        place ? ki_format("%s/" KI_READY "%s", output->staging, ki_base_name(place)) : NULL;
    KI_TRY(add_move(&output->pending.moves[round], staged, place, err));
    KI_TRY(ki_write_file(staged, text.data, text.size, err));
    return ki_sync_later(&output->pending.unsynced, staged, err);
}

kingest_status ki_output_add_file(ki_output *output, const char *name, ki_span text,
                                  kingest_error *err) {
    return stage_file(output, KI_FILE_MOVES, ki_format("%s/%s", output->folder, name), text, err);
}

/* A sync of the whole file system would write these too, and then they take longer to remove. */
static void remove_scratch_files(const ki_output *output) {
    DIR *staging = opendir(output->staging);
    if (!staging)
        return;
    for (const struct dirent *entry; (entry = readdir(staging));)
        if (!ki_starts_with(entry->d_name, KI_READY))
            (void)unlinkat(dirfd(staging), entry->d_name, 0); /* what is left goes at the close */
    (void)closedir(staging);
}

static kingest_status prepare(ki_output *output, kingest_error *err) {
    ki_pending *pending = &output->pending;
    KI_TRY(ki_ledger_merge(&pending->files, &output->ledger, err));
    KI_TRY(stage_file(output, KI_LEDGER_MOVES, strdup(output->ledger_path),
                      ki_ledger_bytes(&pending->files), err));
    remove_scratch_files(output);
    KI_TRY(ki_sync_paths(pending->unsynced, err));
    /* Again, since the sync may have taken long. */
    for (size_t i = 0; i < pending->tables.count; i++)
        KI_TRY(ki_output_check(output, pending->tables.items[i], err));
    return ki_watch_check(output->watch, err);
}

static kingest_status swap_round(ki_pending *pending, ki_round round, kingest_error *err) {
    ki_moves *moves = &pending->moves[round];
    for (; moves->done < moves->count; moves->done++) {
        ki_move *move = &moves->items[moves->done];
        KI_TRY(ki_swap(move->staged, move->place, &move->final, err));
    }
    return KINGEST_OK;
}

static kingest_status swap_all(ki_output *output, kingest_error *err) {
    ki_pending *pending = &output->pending;
    KI_TRY(swap_round(pending, KI_LEDGER_MOVES, err));
    KI_TRY(ki_sync_paths((kingest_strings){(const char *[]){output->state}, 1}, err));
    KI_TRY(swap_round(pending, KI_TABLE_MOVES, err));
    KI_TRY(swap_round(pending, KI_FILE_MOVES, err));
    ki_strings_free(&pending->unsynced);
    if (pending->moves_rejected)
        KI_TRY(ki_sync_later(&pending->unsynced, output->rejected, err));
    KI_TRY(ki_sync_later(&pending->unsynced, output->folder, err));
    if (output->made_folder)
        KI_TRY(ki_strings_add(&pending->unsynced, err, "%s/..", output->folder));
    return ki_sync_paths(pending->unsynced, err);
}

/* Goes back through the states that a kill might have left, so it may stop at any of them. */
static void undo(ki_pending *pending) {
    kingest_error ignored;
    for (size_t round = KI_ROUNDS; round--;)
        for (ki_moves *moves = &pending->moves[round]; moves->done;) {
            ki_move *move = &moves->items[--moves->done];
            if (move->final ||
                ki_swap(move->staged, move->place, &move->final, &ignored) != KINGEST_OK)
                return;
        }
}

kingest_status ki_output_commit(ki_output *output, kingest_error *err) {
    const ki_moves *moves = output->pending.moves;
    if (!moves[KI_TABLE_MOVES].count && !moves[KI_FILE_MOVES].count)
        return ki_sync_paths(output->pending.unsynced, err);
    output->retimed = false; /* the new ledger has those times */
    KI_TRY(prepare(output, err));
    kingest_status status = swap_all(output, err);
    if (status != KINGEST_OK)
        undo(&output->pending);
    return status;
}

void ki_pending_drop(ki_output *output) {
    ki_pending *pending = &output->pending;
    if (pending->moves_rejected)
        (void)rmdir(output->rejected); /* if it is left empty */
    for (ki_moves *moves = pending->moves; moves < pending->moves + KI_ROUNDS; moves++) {
        for (size_t i = 0; i < moves->count; i++) {
            free(moves->items[i].staged);
            free(moves->items[i].place);
        }
        free(moves->items);
    }
    ki_strings_free(&pending->tables);
    ki_strings_free(&pending->unsynced);
    free(pending->files.entries);
    *pending = (ki_pending){0};
}
