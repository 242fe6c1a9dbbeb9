/* Which of a block's rows are kept. The order is bad rows, --where, --sample, --limit. */
#pragma once

#include "ingest/crew.h"
#include "ingest/shard.h"

/* Where a block stands in its member. */
typedef struct {
    uint64_t first_row; /* how many came before it, kept or not */
    uint64_t salt;      /* from ki_rows_salt() of the member's first block with a row */
    uint64_t quota;     /* how many more --limit takes, at least 1 */
} ki_row_place;

/* Gives shards different samples, whatever their names and their dialect. */
uint64_t ki_rows_salt(const ki_block *block);

/* The cells of one of the shard's columns in the worker's block, until the next call. */
ki_cells ki_rows_column(ki_worker *worker, const ki_shard *shard, size_t column);

/* Leaves the kept rows in the worker's block, and counts the others but for bad rows. A block that
 * no flag filters may keep misfits. Errors go to the worker's. */
kingest_status ki_rows_select(ki_worker *worker, const ki_settings *settings, const ki_shard *shard,
                              ki_row_place place, ki_row_counts *out);
/* Makes bad rows of those with a value that does not fit its set type. */
kingest_status ki_rows_reject_misfits(ki_worker *worker, const ki_shard *shard);

/* Puts the hashes of some rows' --partition-by keys in the worker's `keys`. */
kingest_status ki_rows_sample_keys(ki_worker *worker, const ki_shard *shard);
