#include "ingest/finish.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/threads.h"
#include "schema/mend.h"
#include "store/parts.h"

#define MISSING SIZE_MAX

typedef struct {
    ki_crew *crew;
    ki_table *table;
    ki_parts parts;
    const ki_shard *shard;
    size_t *sources;  /* for each of the table's columns, the shard's */
    ki_buffer chunks; /* of the piece in hand, group by group */
    ki_buffer placed; /* of one group, in the table's order */
    size_t groups;
    int piece;

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t turn_changed;
    size_t next_group;
    size_t turn; /* the group to be written next */
    kingest_status status;
    kingest_error *err;
} finisher;

static const ki_chunk *staged_group(const finisher *f, size_t group) {
    return (const ki_chunk *)f->chunks.data + group * f->shard->segment.columns;
}

static bool lags(const ki_chunk *chunk, const ki_table_column *column) {
    return chunk->nulls < chunk->rows && chunk->type != column->reading.type;
}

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

static kingest_status mend_chunk(finisher *f, ki_worker *worker, const ki_chunk *chunk,
                                 const ki_table_column *column, ki_rules rules,
                                 ki_encoded_chunk *out) {
    kingest_error *err = &worker->err;
    ki_arena *scratch = &worker->scratch;
    ki_arena_reset(scratch);
    worker->bytes.size = 0;
    char *bytes = ki_buffer_reserve(&worker->bytes, chunk->size);
    if (!bytes)
        return ki_out_of_memory(err);
    KI_TRY(ki_read_at(f->piece, bytes, chunk->size, chunk->offset, f->shard->segment.prefix, err));
    ki_vector *vectors;
    size_t count;
    uint32_t losses = 0;
    KI_TRY(ki_decode_chunk(&worker->decoder, chunk, bytes, scratch, &vectors, &count, err));
    ki_encoder *encoder = &worker->encoder;
    ki_column whole = ki_column_of(vectors, count, chunk->type);
    bool indexed = false;
    if (!ki_type_is_text(chunk->type))
        KI_TRY(ki_encoder_index(encoder, &whole, column->reading.type, &indexed, err));
    /* Different values stay different as they widen, so mending the distinct ones is enough. */
    ki_vector entries = {.type = chunk->type};
    if (indexed) {
        entries.rows = entries.count = (uint32_t)encoder->dictionary.count;
        if (!ki_vector_set_values(&entries, (const ki_value *)encoder->dictionary.entries.data,
                                  scratch))
            return ki_out_of_memory(err);
        vectors = &entries;
        count = 1;
    }
    for (size_t i = 0; i < count; i++)
        KI_TRY(ki_mend(&worker->converter, &rules, column->evidence.facts, f->table->among_commas,
                       &vectors[i], &losses, scratch, err));
    if (indexed)
        return ki_encode_indexed(encoder, whole, &entries, &worker->arenas[0], out, err);
    whole = ki_column_of(vectors, count, column->reading.type);
    return ki_encode_chunk(encoder, &whole, &worker->arenas[0], out, err);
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
    const ki_chunk *staged = staged_group(f, group);
    for (size_t i = 0; i < f->table->column_count; i++) {
        size_t source = f->sources[i];
        const ki_table_column *column = &f->table->columns[i];
        if (source == MISSING)
            KI_TRY(ki_encode_constant(&worker->encoder, NULL, staged->rows, arena, &chunks[i],
                                      &worker->err));
        else if (lags(&staged[source], column))
            KI_TRY(mend_chunk(f, worker, &staged[source], column, f->shard->rules[source],
                              &chunks[i]));
        else
            chunks[i] = (ki_encoded_chunk){.chunk = staged[source]};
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
        KI_TRY(ki_copy_range(f->piece, start, size, parts->fd, parts->folder, err));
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
    while (f->next_group < f->groups && f->status == KINGEST_OK) {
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

static kingest_status copy_piece(finisher *f, const char *path, kingest_error *err) {
    KI_TRY(ki_open_taking(strdup(path), O_RDONLY, &f->piece, err));
    f->next_group = f->turn = 0;
    ki_run_threads(KI_MIN(f->groups, f->crew->settings->threads), copy_groups, f);
    (void)close(f->piece); /* read only */
    return f->status == KINGEST_OK ? ki_remove_tree(path, err) : f->status;
}

static bool is_final(const finisher *f) {
    for (size_t i = 0; i < f->table->column_count; i++) {
        if (f->sources[i] == MISSING || (i && f->sources[i] < f->sources[i - 1]))
            return false;
        for (size_t group = 0; group < f->groups; group++)
            if (lags(&staged_group(f, group)[f->sources[i]], &f->table->columns[i]))
                return false;
    }
    return true;
}

static kingest_status add_piece(finisher *f, const ki_piece *piece, const char *path,
                                kingest_error *err) {
    if (ki_parts_have_room(&f->parts, piece))
        return copy_piece(f, path, err);
    bool final = is_final(f);
    KI_TRY(ki_parts_start(&f->parts, final ? path : NULL, err));
    if (!final)
        return copy_piece(f, path, err);
    for (size_t group = 0; group < f->groups; group++) {
        for (size_t i = 0; i < f->table->column_count; i++)
            ((ki_chunk *)f->placed.data)[i] = staged_group(f, group)[f->sources[i]];
        add_placed(f);
    }
    return KINGEST_OK;
}

static kingest_status add_shard(finisher *f, const ki_shard *shard, kingest_error *err) {
    const ki_segment *segment = &shard->segment;
    f->shard = shard;
    memset(f->sources, 0xFF, f->table->column_count * sizeof *f->sources);
    for (size_t i = 0; i < segment->columns; i++) {
        const ki_table_column *column = ki_table_column_of(f->table, shard, i);
        if (column)
            f->sources[column - f->table->columns] = i;
    }
    for (size_t i = 0, first_group = 0; i < segment->piece_count; i++, first_group += f->groups) {
        f->groups = segment->pieces[i].groups;
        KI_TRY(ki_segment_read_chunks(segment, first_group, f->groups, &f->chunks, err));
        char *path = ki_segment_piece_path(segment, i);
        kingest_status status =
            path ? add_piece(f, &segment->pieces[i], path, err) : ki_out_of_memory(err);
        free(path);
        KI_TRY(status);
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
    for (size_t i = 0; i < table->shard_count; i++)
        KI_TRY(add_shard(f, table->shards[i], err));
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
        .sources = calloc(count, sizeof *f.sources),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_changed = PTHREAD_COND_INITIALIZER,
        .err = err,
    };
    kingest_status status =
        fields && folder && f.sources && ki_buffer_reserve(&f.placed, count * sizeof(ki_chunk))
            ? write_parts(&f, fields, err)
            : ki_out_of_memory(err);
    if (status == KINGEST_OK && table->rows.rejected)
        status = gather_rejected(table, output, id, err);
    ki_parts_free(&f.parts);
    ki_buffer_free(&f.chunks);
    ki_buffer_free(&f.placed);
    free(f.sources);
    free(folder);
    free(fields);
    return status;
}
