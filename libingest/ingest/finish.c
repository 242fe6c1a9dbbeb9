#include "ingest/finish.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/threads.h"
#include "ingest/staged.h"
#include "store/parts.h"

typedef struct {
    ki_crew *crew;
    ki_table *table;
    ki_parts parts;
    ki_staged staged;
    ki_buffer placed; /* of one group, in the table's order */

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t turn_changed;
    size_t next_group;
    size_t turn; /* the group to be written next */
    kingest_status status;
    kingest_error *err;
} finisher;

/* Adds the chunks in `placed` to the footer and to the columns' bounds. */
static void add_placed(finisher *f) {
    const ki_chunk *chunks = (const ki_chunk *)f->placed.data;
    for (size_t i = 0; i < f->table->column_count; i++) {
        ki_table_column *column = &f->table->columns[i];
        ki_type type = column->reading.type;
        if (!chunks[i].bounded || ki_type_is_text(type))
            continue;
        if (!column->bounded || ki_value_less(type, chunks[i].min.value, column->min))
            column->min = chunks[i].min.value;
        if (!column->bounded || ki_value_less(type, column->max, chunks[i].max.value))
            column->max = chunks[i].max.value;
        column->bounded = true;
    }
    ki_footer_add_group(&f->parts.footer, chunks);
}

/* A chunk that needs no mending is left without pages, at its staged offset. */
static kingest_status mend_group(finisher *f, ki_worker *worker, size_t group,
                                 ki_encoded_chunk **out) {
    KI_TRY(ki_watch_check(f->crew->watch, &worker->err));
    ki_arena *arena = &worker->arenas[0];
    ki_arena_reset(arena);
    ki_encoded_chunk *chunks = *out =
        ki_arena_alloc(arena, f->table->column_count * sizeof *chunks);
    if (!chunks)
        return ki_out_of_memory(&worker->err);
    for (size_t i = 0; i < f->table->column_count; i++) {
        if (ki_staged_lags(&f->staged, group, i))
            KI_TRY(ki_staged_mend(&f->staged, worker, group, i, arena, &chunks[i]));
        else
            chunks[i] = (ki_encoded_chunk){.chunk = *ki_staged_chunk(&f->staged, group, i)};
    }
    return KINGEST_OK;
}

static kingest_status write_group(finisher *f, ki_encoded_chunk *chunks, kingest_error *err) {
    ki_parts *parts = &f->parts;
    for (size_t i = 0, count = f->table->column_count; i < count;) {
        uint64_t start = chunks[i].chunk.offset, size = 0;
        for (; i < count && !chunks[i].first_page && chunks[i].chunk.offset == start + size; i++) {
            chunks[i].chunk.offset = parts->size + size;
            size += chunks[i].chunk.size;
        }
        KI_TRY(ki_copy_range(f->staged.fd, start, size, parts->fd, parts->folder, err));
        parts->size += size;
        size_t first = i;
        while (i < count && chunks[i].first_page)
            i++;
        KI_TRY(ki_write_chunks(parts->fd, chunks + first, i - first, &parts->size, parts->folder,
                               err));
    }
    for (size_t i = 0; i < f->table->column_count; i++)
        ((ki_chunk *)f->placed.data)[i] = chunks[i].chunk;
    add_placed(f);
    return KINGEST_OK;
}

/* Each thread mends a group, and writes it when its turn comes. */
static void copy_groups(void *shared, size_t thread) {
    finisher *f = shared;
    ki_worker *worker = &f->crew->workers[thread];
    pthread_mutex_lock(&f->lock);
    while (f->next_group < f->staged.piece->groups && f->status == KINGEST_OK) {
        size_t group = f->next_group++;
        pthread_mutex_unlock(&f->lock);
        ki_encoded_chunk *chunks = NULL;
        kingest_status status = mend_group(f, worker, group, &chunks);
        pthread_mutex_lock(&f->lock);
        while (f->turn != group)
            pthread_cond_wait(&f->turn_changed, &f->lock);
        if (status == KINGEST_OK && f->status == KINGEST_OK) {
            pthread_mutex_unlock(&f->lock);
            status = write_group(f, chunks, &worker->err);
            pthread_mutex_lock(&f->lock);
        }
        if (status != KINGEST_OK && f->status == KINGEST_OK) {
            f->status = status;
            *f->err = worker->err;
        }
        f->turn++;
        pthread_cond_broadcast(&f->turn_changed);
    }
    pthread_mutex_unlock(&f->lock);
}

static kingest_status copy_piece(finisher *f, kingest_error *err) {
    f->next_group = f->turn = 0;
    ki_run_threads(KI_MIN(f->staged.piece->groups, f->crew->settings->threads), copy_groups, f);
    return f->status == KINGEST_OK ? ki_remove_tree(f->staged.path, err) : f->status;
}

static bool is_final(const finisher *f) {
    const ki_staged *staged = &f->staged;
    for (size_t i = 0; i < f->table->column_count; i++) {
        if (i && staged->sources[i] < staged->sources[i - 1])
            return false;
        for (size_t group = 0; group < staged->piece->groups; group++)
            if (ki_staged_lags(staged, group, i))
                return false;
    }
    return true;
}

static kingest_status add_piece(finisher *f, kingest_error *err) {
    const ki_staged *staged = &f->staged;
    if (ki_parts_have_room(&f->parts, staged->piece))
        return copy_piece(f, err);
    bool final = is_final(f);
    KI_TRY(ki_parts_start(&f->parts, final ? staged->path : NULL, err));
    if (!final)
        return copy_piece(f, err);
    for (size_t group = 0; group < staged->piece->groups; group++) {
        for (size_t i = 0; i < f->table->column_count; i++)
            ((ki_chunk *)f->placed.data)[i] = *ki_staged_chunk(staged, group, i);
        add_placed(f);
    }
    return KINGEST_OK;
}

static kingest_status gather_rejected(const ki_table *table, const ki_output *output, size_t id,
                                      kingest_error *err) {
    int to, from;
    KI_TRY(ki_open_taking(ki_output_staged_rejected(output, id), KI_CREATE, &to, err));
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < table->shard_count && status == KINGEST_OK; i++) {
        const ki_segment *segment = &table->shards[i]->segment;
        if (!segment->rejected_size)
            continue;
        status = ki_open_taking(ki_segment_rejected_path(segment), O_RDONLY, &from, err);
        if (status == KINGEST_OK) {
            status = ki_copy_range(from, 0, segment->rejected_size, to, output->staging, err);
            (void)close(from); /* read only */
        }
    }
    return ki_close(&to, output->staging, err) == KINGEST_OK ? status : KINGEST_EDISK;
}

static kingest_status write_parts(finisher *f, ki_field *fields, kingest_error *err) {
    ki_table *table = f->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const ki_table_column *column = &table->columns[i];
        fields[i] = (ki_field){column->name, column->reading.type, column->reading.utc,
                               ki_table_nulls(column) > 0};
    }
    KI_TRY(ki_make_folders(f->parts.folder, 0777, err));
    for (;;) {
        KI_TRY(ki_staged_next(&f->staged, err));
        if (!f->staged.piece)
            break;
        KI_TRY(add_piece(f, err));
    }
    KI_TRY(ki_parts_finish(&f->parts, err));
    table->bytes = f->parts.bytes;
    table->parts = f->parts.count;
    return KINGEST_OK;
}

kingest_status ki_finish_table(ki_crew *crew, ki_table *table, const ki_output *output, size_t id,
                               kingest_error *err) {
    size_t count = table->column_count;
    ki_field *fields = calloc(count, sizeof *fields);
    char *folder = ki_output_staged_folder(output, id);
    finisher f = {
        .crew = crew,
        .table = table,
        .parts = {folder,
                  crew->settings->part_size,
                  {.fields = fields, .field_count = count},
                  .fd = -1},
        .staged.table = table,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_changed = PTHREAD_COND_INITIALIZER,
        .err = err,
    };
    kingest_status status =
        fields && folder && ki_buffer_reserve(&f.placed, count * sizeof(ki_chunk))
            ? write_parts(&f, fields, err)
            : ki_out_of_memory(err);
    if (status == KINGEST_OK && table->rows.rejected)
        status = gather_rejected(table, output, id, err);
    ki_parts_free(&f.parts);
    ki_staged_free(&f.staged);
    ki_buffer_free(&f.placed);
    free(folder);
    free(fields);
    return status;
}
