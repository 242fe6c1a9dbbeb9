/* From a block of text to typed vectors, and its bad rows as lines of JSON. */
#pragma once

#include "ingest/crew.h"
#include "ingest/shard.h"

typedef struct {
    ki_row_counts rows;
    ki_span rejected;
    ki_vector vectors[];
} ki_batch;

/* What a thread knows of a column when it takes a block, and what it learns from it. */
typedef struct {
    ki_facts known;
    bool count_odd;
    bool want_odd_line;
    ki_evidence evidence;
} ki_lesson;

/* Types the worker's block, with its lessons, after ki_rows_select(). Errors go to the worker's. */
kingest_status ki_batch_make(ki_worker *worker, const ki_settings *settings, const ki_shard *shard,
                             ki_row_counts selected, ki_arena *arena, ki_batch **out);

/* Takes a few distinct cells of each column of the worker's block as the shard's examples. */
kingest_status ki_batch_take_examples(ki_worker *worker, ki_shard *shard);
