/* Reads one member into its shard: transcodes, sniffs, and runs the pipeline. */
#pragma once

#include "ingest/crew.h"
#include "ingest/shard.h"

/* *state is KI_READ, KI_EMPTY, or KI_TO_READ if its quotes turned out to be text too late to go
 * back. A shard that was read before keeps its layout and starts from its facts. */
kingest_status ki_read_shard(ki_crew *crew, size_t thread, ki_shard *shard, ki_source *source,
                             bool sample, ki_shard_state *state, kingest_error *err);
/* Only finds its columns. */
kingest_status ki_read_header(ki_crew *crew, ki_shard *shard, ki_source *source,
                              kingest_error *err);
