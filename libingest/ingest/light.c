#include "ingest/light.h"

#include <stdlib.h>

#include "ingest/staged.h"

static size_t aligned(size_t size) {
    return (size + 7) & ~(size_t)7;
}

static void put(ki_buffer *out, const void *bytes, size_t size) {
    static const char zeros[8];
    ki_buffer_append(out, bytes, size);
    ki_buffer_append(out, zeros, aligned(size) - size);
}

static char *take(char **at, size_t size) {
    *at += aligned(size);
    return *at - aligned(size);
}

static size_t values_size(const ki_vector *v) {
    return !v->count                  ? 0
           : ki_type_is_text(v->type) ? (v->count + 1) * sizeof(uint32_t)
                                      : (size_t)v->count * v->width;
}

kingest_status ki_light_store(const ki_crew *crew, const ki_group *g, ki_shard *shard,
                              ki_worker *worker) {
    ki_buffer *out = &worker->bytes;
    out->size = 0;
    for (size_t i = 0; i < ki_group_batch_count(g); i++) {
        const ki_batch *batch = ki_group_batches(g)[i];
        put(out, batch, sizeof *batch + shard->column_count * sizeof(ki_vector));
        put(out, batch->rejected.data, batch->rejected.size);
        for (const ki_vector *v = batch->vectors; v < batch->vectors + shard->column_count; v++) {
            put(out, v->valid, v->valid ? (v->rows + 7) / 8 : 0);
            put(out, v->values, values_size(v));
            if (ki_type_is_text(v->type))
                put(out, v->text, ki_vector_text_size(v));
        }
    }
    KI_TRY(ki_buffer_check(out, &worker->err));
    return ki_journal_stow(crew->journal, (ki_span){out->data, out->size}, &shard->segment,
                           &worker->err);
}

/* Points the stored batch at its own bytes again, and moves past it. */
static ki_batch *revive(char **at, size_t columns) {
    ki_batch *batch = (ki_batch *)take(at, sizeof *batch + columns * sizeof(ki_vector));
    batch->rejected.data = take(at, batch->rejected.size);
    for (ki_vector *v = batch->vectors; v < batch->vectors + columns; v++) {
        v->valid = v->valid ? (const uint8_t *)take(at, (v->rows + 7) / 8) : NULL;
        v->values = take(at, values_size(v));
        if (ki_type_is_text(v->type))
            v->text = take(at, ki_vector_text_size(v));
    }
    return batch;
}

/* Light shards that follow one another in a table, and the shard that they become. */
typedef struct {
    const ki_table *table;
    ki_shard *const *shards;
    size_t count;
    ki_shard *bundle;
} bundling;

typedef struct {
    ki_crew *crew;
    bundling *items;
    size_t count;
} bundler;

/* A stored batch, with the shard's column for each of the table's. */
typedef struct {
    const ki_shard *shard;
    const ki_batch *batch;
    const size_t *sources;
} lot;

static kingest_status load_lots(const bundling *b, const ki_shard *shard, ki_worker *worker,
                                ki_segment_writer *writer, ki_buffer *lots) {
    size_t size = shard->segment.light.size;
    char *at = ki_arena_alloc(&worker->arenas[1], size);
    size_t *sources = ki_arena_alloc(&worker->arenas[1], b->table->column_count * sizeof *sources);
    if (!at || !sources)
        return ki_out_of_memory(&worker->err);
    ki_table_find_sources(b->table, shard, sources);
    KI_TRY(ki_journal_fetch(&shard->segment, at, &worker->err));
    for (const char *end = at + size; at < end;) {
        lot next = {shard, revive(&at, shard->column_count), sources};
        KI_TRY(ki_segment_add_rejected(writer, next.batch->rejected, &worker->err));
        if (next.batch->rows.kept)
            ki_buffer_append(lots, &next, sizeof next);
    }
    return ki_buffer_check(lots, &worker->err);
}

static kingest_status vector_of(const ki_table *table, const lot *from, size_t column,
                                ki_worker *worker, ki_vector *out) {
    size_t source = from->sources[column];
    *out = source < from->shard->column_count
               ? from->batch->vectors[source]
               : (ki_vector){.rows = (uint32_t)from->batch->rows.kept};
    return ki_mend_for_table(table, from->shard, source, column, worker, &worker->scratch, out, 1);
}

static kingest_status encode_lots(const bundling *b, const ki_buffer *lots, ki_group *g,
                                  ki_worker *worker) {
    size_t count = lots->size / sizeof(lot), columns = b->table->column_count;
    ki_vector *vectors = ki_arena_alloc(&worker->arenas[1], count * sizeof *vectors);
    g->chunks = ki_arena_alloc(&worker->arenas[1], columns * sizeof *g->chunks);
    if (!vectors || !g->chunks)
        return ki_out_of_memory(&worker->err);
    for (size_t column = 0; column < columns; column++) {
        ki_arena_reset(&worker->scratch);
        for (size_t i = 0; i < count; i++)
            KI_TRY(vector_of(b->table, (const lot *)lots->data + i, column, worker, &vectors[i]));
        ki_column whole = ki_column_of(vectors, count, b->table->columns[column].reading.type);
        KI_TRY(ki_group_encode_column(g, column, &whole, b->table->key_count > 0, worker,
                                      &worker->arenas[1]));
    }
    return KINGEST_OK;
}

static kingest_status write_bundle(ki_crew *crew, const bundling *b, ki_worker *worker,
                                   ki_segment_writer *writer, ki_group *g, ki_buffer *lots) {
    kingest_error *err = &worker->err;
    KI_TRY(ki_segment_open(writer, &b->bundle->segment, crew->staging, crew->segments++,
                           b->table->column_count, crew->settings->part_size, err));
    KI_TRY(ki_watch_check(crew->watch, err));
    for (size_t i = 0; i < b->count; i++)
        KI_TRY(load_lots(b, b->shards[i], worker, writer, lots));
    if (!lots->size)
        return KINGEST_OK;
    KI_TRY(ki_survey_open(b->table->column_count, &g->survey, err));
    KI_TRY(encode_lots(b, lots, g, worker));
    KI_TRY(ki_segment_add_group(writer, g->chunks, err));
    return ki_survey_save(g->survey, &b->bundle->segment, err);
}

static kingest_status make_bundle(void *shared, size_t index, size_t thread, kingest_error *err) {
    const bundler *all = shared;
    ki_worker *worker = &all->crew->workers[thread];
    ki_segment_writer writer;
    ki_group g = {0};
    ki_buffer lots = {0};
    kingest_status status = write_bundle(all->crew, &all->items[index], worker, &writer, &g, &lots);
    kingest_status closed = ki_segment_close(&writer, err);
    ki_survey_free(g.survey);
    ki_buffer_free(&lots);
    ki_arena_reset(&worker->arenas[1]);
    if (status != KINGEST_OK)
        *err = worker->err;
    return status != KINGEST_OK ? status : closed;
}

/* How many of the shards, of which the first is light, go into one bundle: at least that one. */
static size_t run_length(const ki_settings *settings, const ki_table *table,
                         ki_shard *const *shards, size_t most, uint64_t *rows) {
    size_t count = 0;
    for (uint64_t size = 0; count < most && shards[count]->segment.light.size &&
                            size <= settings->group_size / 2 && *rows < KI_MIB;
         count++) {
        const ki_shard *shard = shards[count];
        size += shard->segment.light.size + table->column_count * sizeof(size_t);
        size +=
            settings->options.source_column ? shard->rows.kept * strlen(ki_shard_label(shard)) : 0;
        *rows += shard->rows.kept;
    }
    return count;
}

static kingest_status plan_bundles(bundler *all, ki_table *table, kingest_error *err) {
    if (!(table->stores = calloc(table->shard_count, sizeof(ki_shard *))))
        return ki_out_of_memory(err);
    for (size_t i = 0, count = 1; i < table->shard_count; i += count, count = 1) {
        ki_shard **store = &table->stores[table->store_count++];
        if (!table->shards[i]->segment.light.size) {
            *store = table->shards[i];
            continue;
        }
        bundling *b = KI_ADD(all->items, all->count);
        if (!b || !(*store = ki_shard_new(table->shards[i]->path, 0, KI_BUNDLE)))
            return ki_out_of_memory(err);
        count = run_length(all->crew->settings, table, table->shards + i, table->shard_count - i,
                           &(*store)->rows.kept);
        *b = (bundling){table, table->shards + i, count, *store};
    }
    return KINGEST_OK;
}

kingest_status ki_light_bundle(ki_crew *crew, ki_table *tables, size_t count, kingest_error *err) {
    bundler all = {.crew = crew};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < count && status == KINGEST_OK; i++)
        if (tables[i].shard_count)
            status = plan_bundles(&all, &tables[i], err);
    if (status == KINGEST_OK)
        status = ki_team_each(&crew->team, 0, all.count, make_bundle, &all, err);
    free(all.items);
    return status;
}
