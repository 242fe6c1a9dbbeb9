#include "ingest/staged.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "schema/fill.h"
#include "schema/mend.h"

static void let_go(ki_staged *s) {
    if (s->path)
        (void)close(s->fd); /* read only */
    free(s->path);
    s->path = NULL;
}

static kingest_status enter_shard(ki_staged *s, kingest_error *err) {
    const ki_table *table = s->table;
    s->shard = table->stores[s->shard_number++];
    s->first_group = 0;
    if (!s->sources && !(s->sources = calloc(table->column_count, sizeof *s->sources)))
        return ki_out_of_memory(err);
    ki_table_find_sources(table, s->shard, s->sources);
    return KINGEST_OK;
}

static kingest_status step(ki_staged *s, kingest_error *err) {
    size_t next = s->piece ? (size_t)(s->piece - s->shard->segment.pieces) + 1 : SIZE_MAX;
    s->first_group += s->piece ? s->piece->groups : 0;
    s->groups_before += s->piece ? s->piece->groups : 0;
    let_go(s);
    s->piece = NULL;
    for (; !s->shard || next >= s->shard->segment.piece_count; next = 0) {
        if (s->shard_number == s->table->store_count)
            return KINGEST_OK;
        KI_TRY(enter_shard(s, err));
    }
    s->piece = &s->shard->segment.pieces[next];
    return KINGEST_OK;
}

static kingest_status open_piece(ki_staged *s, kingest_error *err) {
    if (!s->piece || s->path)
        return KINGEST_OK;
    const ki_segment *segment = &s->shard->segment;
    KI_TRY(ki_segment_read_chunks(segment, s->first_group, s->piece->groups, &s->chunks, err));
    s->fd = -1;
    s->path = ki_segment_piece_path(segment, (size_t)(s->piece - segment->pieces));
    return ki_open_taking(s->path ? strdup(s->path) : NULL, O_RDONLY, &s->fd, err);
}

kingest_status ki_staged_next(ki_staged *s, kingest_error *err) {
    KI_TRY(step(s, err));
    return open_piece(s, err);
}

kingest_status ki_staged_seek(ki_staged *s, size_t group, kingest_error *err) {
    while (!s->piece || s->groups_before + s->piece->groups <= group)
        KI_TRY(step(s, err));
    return open_piece(s, err);
}

void ki_staged_free(ki_staged *s) {
    let_go(s);
    free(s->sources);
    ki_buffer_free(&s->chunks);
}

static const ki_chunk *group_at(const ki_staged *s, size_t group) {
    return (const ki_chunk *)s->chunks.data + group * s->shard->segment.columns;
}

size_t ki_staged_rows(const ki_staged *s, size_t group) {
    return group_at(s, group)->rows;
}

const ki_chunk *ki_staged_chunk(const ki_staged *s, size_t group, size_t column) {
    return s->sources[column] == KI_NO_COLUMN ? NULL : group_at(s, group) + s->sources[column];
}

/* Whether --fill has yet to reach its nulls. */
static bool gains_values(const ki_staged *s, size_t group, size_t column) {
    const ki_chunk *chunk = ki_staged_chunk(s, group, column);
    return s->table->columns[column].filled && (!chunk || chunk->nulls);
}

static bool pages_serve(const ki_chunk *chunk, ki_type type) {
    if (ki_type_is_integer(chunk->type) && ki_type_is_integer(type))
        return ki_plain_width(chunk->type) == ki_plain_width(type);
    if (ki_type_is_text(chunk->type) && type == KI_CATEGORY)
        return chunk->encoding == KI_RLE_DICTIONARY;
    return chunk->type == type;
}

bool ki_staged_lags(const ki_staged *s, size_t group, size_t column) {
    const ki_chunk *chunk = ki_staged_chunk(s, group, column);
    return !chunk || gains_values(s, group, column) ||
           (chunk->nulls < chunk->rows &&
            !pages_serve(chunk, s->table->columns[column].reading.type));
}

static kingest_status decode(const ki_staged *s, ki_worker *worker, size_t group, size_t column,
                             ki_arena *arena, ki_vector **vectors, size_t *count) {
    const ki_chunk *chunk = ki_staged_chunk(s, group, column);
    ki_vector nulls = {.rows = (uint32_t)ki_staged_rows(s, group)}, *decoded = &nulls;
    kingest_error *err = &worker->err;
    *count = 1;
    if (chunk) {
        worker->bytes.size = 0;
        char *bytes = ki_buffer_reserve(&worker->bytes, chunk->size);
        if (!bytes)
            return ki_out_of_memory(err);
        KI_TRY(ki_read_at(s->fd, bytes, chunk->size, chunk->offset, s->path, err));
        KI_TRY(ki_decode_chunk(&worker->decoder, chunk, bytes, arena, &decoded, count, err));
    }
    *vectors = ki_arena_alloc(arena, *count * sizeof **vectors);
    if (!*vectors)
        return ki_out_of_memory(err);
    memcpy(*vectors, decoded, *count * sizeof **vectors);
    return KINGEST_OK;
}

kingest_status ki_mend_for_table(const ki_table *table, const ki_shard *shard, size_t source,
                                 size_t column, ki_worker *worker, ki_arena *arena,
                                 ki_vector *vectors, size_t count) {
    const ki_table_column *c = &table->columns[column];
    const ki_rules *rules = source < shard->column_count ? &shard->rules[source] : c->rules;
    const ki_rules *fill = c->is_source ? &(ki_rules){.fill = ki_shard_label(shard)} : c->rules;
    ki_evidence unused = {0};
    for (ki_vector *v = vectors; v < vectors + count; v++) {
        if (!ki_type_is_text(v->type) || !ki_type_is_text(c->reading.type))
            KI_TRY(ki_mend(&worker->converter, rules, c->evidence.facts, table->among_commas, v,
                           &unused.losses, arena, &worker->err));
        v->type = c->reading.type;
        KI_TRY(ki_fill(&worker->converter, fill, &c->reading, v, &unused, arena, &worker->err));
    }
    return KINGEST_OK;
}

static kingest_status mend_vectors(const ki_staged *s, ki_worker *worker, size_t column,
                                   ki_arena *arena, ki_vector *vectors, size_t count) {
    return ki_mend_for_table(s->table, s->shard, s->sources[column], column, worker, arena, vectors,
                             count);
}

kingest_status ki_staged_read(const ki_staged *s, ki_worker *worker, size_t group, size_t column,
                              ki_arena *arena, ki_column *out) {
    ki_vector *vectors;
    size_t count;
    KI_TRY(decode(s, worker, group, column, arena, &vectors, &count));
    KI_TRY(mend_vectors(s, worker, column, arena, vectors, count));
    *out = ki_column_of(vectors, count, s->table->columns[column].reading.type);
    return KINGEST_OK;
}

kingest_status ki_staged_mend(const ki_staged *s, ki_worker *worker, size_t group, size_t column,
                              ki_arena *arena, ki_encoded_chunk *out) {
    ki_type type = s->table->columns[column].reading.type;
    ki_encoder *encoder = &worker->encoder;
    kingest_error *err = &worker->err;
    ki_arena *scratch = &worker->scratch;
    ki_arena_reset(scratch);
    ki_vector *vectors;
    size_t count;
    KI_TRY(decode(s, worker, group, column, scratch, &vectors, &count));
    ki_column whole = ki_column_of(vectors, count, vectors->type);
    bool indexed = false;
    if (!ki_type_is_text(whole.type) && !gains_values(s, group, column))
        KI_TRY(ki_encoder_index(encoder, &whole, type, &indexed, err));
    if (!indexed) {
        KI_TRY(mend_vectors(s, worker, column, scratch, vectors, count));
        whole = ki_column_of(vectors, count, type);
        return ki_encode_chunk(encoder, &whole, arena, out, err);
    }
    /* Mending the distinct ones is enough. */
    ki_vector entries = {.type = whole.type};
    entries.rows = entries.count = (uint32_t)encoder->dictionary.count;
    if (!ki_vector_set_values(&entries, (const ki_value *)encoder->dictionary.entries.data,
                              scratch))
        return ki_out_of_memory(err);
    KI_TRY(mend_vectors(s, worker, column, scratch, &entries, 1));
    return ki_encode_indexed(encoder, whole, &entries, arena, out, err);
}
