/* A profile's distinct values in rising order with their counts: all of them, or its sample's. */
#pragma once

#include "profile/profile.h"

typedef struct {
    uint64_t order; /* the key, as an unsigned number that sorts as it does */
    uint64_t count;
    size_t entry;
} ki_ranked;

typedef struct {
    const ki_entries *list;
    const ki_ranked *items; /* in the profiler's scratch */
    size_t count;
    uint64_t total; /* of their counts */
} ki_ranking;

/* Text goes by its hash. False when memory runs out. */
bool ki_rank(const ki_profile *profile, ki_profiler *profiler, ki_ranking *out);

static inline ki_value ki_ranked_value(const ki_ranking *ranking, size_t index) {
    return ki_entry_at(ranking->list, ranking->items[index].entry)->key;
}
