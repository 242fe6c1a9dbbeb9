/* --limit counts a table's rows, but which shards make a table is known only once all are read. So
 * each shard is read with a guessed quota, which the plan then proves or corrects. */
#pragma once

#include "ingest/plan.h"

/* Zero has seen no shard. */
typedef struct {
    ki_map latest; /* by what likely mates have in common, the last one's entry + 1 */
    ki_buffer entries;
} ki_limiter;

/* Sets the shard's quota, by the rows of those that were read and seem to come before it. */
kingest_status ki_limit_guess(ki_limiter *limiter, const ki_settings *settings, ki_shard *shard,
                              kingest_error *err);
void ki_limiter_free(ki_limiter *limiter);

/* Leaves out the shards that lie past the limit. Returns the first one that was read with a wrong
 * quota, now with the right one, or NULL. */
ki_shard *ki_limit_settle(const ki_planned_table *table, uint64_t limit);
