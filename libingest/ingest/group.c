#include "ingest/group.h"

#include "schema/mend.h"

kingest_status ki_group_encode_column(const ki_group *g, size_t column, const ki_column *whole,
                                      bool hasty, ki_worker *worker, ki_arena *arena) {
    worker->encoder.pages.hasty = hasty;
    KI_TRY(ki_encode_chunk(&worker->encoder, whole, arena, &g->chunks[column], &worker->err));
    bool indexed = g->chunks[column].chunk.encoding == KI_RLE_DICTIONARY;
    return ki_survey_add(g->survey, &worker->profiler, column, whole,
                         indexed ? &worker->encoder.dictionary : NULL, g->first_row, &worker->err);
}

kingest_status ki_group_encode(const ki_group *g, const ki_shard *shard, size_t column,
                               ki_worker *worker, ki_arena *arena) {
    const ki_rules *rules = &shard->rules[column];
    ki_lesson *lesson = (ki_lesson *)worker->lessons.data + column;
    ki_reading reading = ki_decide(lesson->known, rules, shard->among_commas);
    size_t count = ki_group_batch_count(g);
    ki_vector *vectors = (ki_vector *)ki_buffer_reserve(&worker->vectors, count * sizeof *vectors);
    if (!vectors)
        return ki_out_of_memory(&worker->err);
    uint32_t *losses = &lesson->evidence.losses;
    ki_arena_reset(&worker->scratch);
    for (size_t i = 0; i < count; i++) {
        vectors[i] = ki_group_batches(g)[i]->vectors[column];
        if (vectors[i].type == reading.type)
            continue;
        if (vectors[i].count && !ki_can_mend(*losses, &reading)) {
            *losses |= KI_NOT_STORED;
            return KINGEST_OK;
        }
        KI_TRY(ki_mend(&worker->converter, rules, lesson->known, shard->among_commas, &vectors[i],
                       losses, &worker->scratch, &worker->err));
    }
    ki_column whole = ki_column_of(vectors, count, reading.type);
    return ki_group_encode_column(g, column, &whole, shard->key_count > 0, worker, arena);
}

kingest_status ki_group_store(const ki_group *g, const char *source, ki_segment_writer *writer,
                              ki_worker *worker, ki_arena *arena) {
    for (size_t i = 0; i < ki_group_batch_count(g); i++)
        KI_TRY(ki_segment_add_rejected(writer, ki_group_batches(g)[i]->rejected, &worker->err));
    if (!g->rows)
        return KINGEST_OK;
    if (source)
        KI_TRY(ki_encode_constant(&worker->encoder, source, g->rows, arena,
                                  &g->chunks[writer->segment->columns - 1], &worker->err));
    return ki_segment_add_group(writer, g->chunks, &worker->err);
}
