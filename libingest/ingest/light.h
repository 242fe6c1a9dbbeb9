/* A small member costs more in files, pages and a survey of its own than in values. So it is staged
 * "light": its typed batches as they lie in memory. Once its table is decided, runs of light shards
 * are bundled into shards of the usual kind, with row groups of a useful size. */
#pragma once

#include "ingest/group.h"
#include "ingest/table.h"

/* For a group that holds a whole member. */
static inline bool ki_is_light(const ki_group *g) {
    return g->text_size <= KI_MIB && g->rows <= 32 * KI_KIB;
}

kingest_status ki_light_store(const ki_crew *crew, const ki_group *g, ki_shard *shard,
                              ki_worker *worker);

/* Sets the `stores` of the tables that have shards. */
kingest_status ki_light_bundle(ki_crew *crew, ki_table *tables, size_t count, kingest_error *err);
