/* A row group on its way from typed batches to the segment. */
#pragma once

#include "ingest/batch.h"

typedef struct {
    ki_buffer batches; /* ki_batch *, in order; NULL while it is being typed */
    ki_survey *survey;
    uint64_t first_row; /* among the shard's; known once encoding starts */
    size_t typing;
    size_t text_size;
    size_t memory;
    size_t rows;
    size_t columns_taken;
    size_t columns_done;
    ki_encoded_chunk *chunks;
} ki_group;

static inline size_t ki_group_batch_count(const ki_group *g) {
    return g->batches.size / sizeof(ki_batch *);
}

static inline ki_batch **ki_group_batches(const ki_group *g) {
    return (ki_batch **)g->batches.data;
}

/* Encodes and surveys a column that has its type. It is `hasty` if partitioning will redo it. */
kingest_status ki_group_encode_column(const ki_group *g, size_t column, const ki_column *whole,
                                      bool hasty, ki_worker *worker, ki_arena *arena);
/* Encodes one column as the worker's lesson for it decides, first mending the batches that were
 * typed before a later one widened it. If it cannot, the lesson's losses gain KI_NOT_STORED. */
kingest_status ki_group_encode(const ki_group *g, const ki_shard *shard, size_t column,
                               ki_worker *worker, ki_arena *arena);
/* `source` is the value of the --source-column, or NULL. */
kingest_status ki_group_store(const ki_group *g, const char *source, ki_segment_writer *writer,
                              ki_worker *worker, ki_arena *arena);
