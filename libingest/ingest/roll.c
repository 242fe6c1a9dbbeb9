/* A run's lists of shards and of failures. */
#include <stdlib.h>

#include "ingest/run.h"

kingest_status ki_run_tolerate(ki_run *run, kingest_status status, kingest_error *err) {
    if (status != KINGEST_EDATA && status != KINGEST_EUSAGE)
        return status;
    if (run->mode == KI_LIST) /* the list is right all the same */
        return ki_strings_add(&run->report->notes, err, "%s", err->message);
    kingest_strings *failures = &run->report->failures;
    KI_TRY(ki_strings_add(failures, err, "%s", err->message));
    /* Messages start with the member's path, so this order is the same on any threads. */
    const char *added = failures->items[failures->count - 1];
    size_t place = failures->count - 1;
    for (; place && ki_natural_compare(added, failures->items[place - 1]) < 0; place--)
        failures->items[place] = failures->items[place - 1];
    failures->items[place] = added;
    run->first_failure = place ? run->first_failure : status;
    return KINGEST_OK;
}

ki_shard *ki_run_find_shard(const ki_run *run, size_t input, const char *path) {
    size_t id = ki_map_get(&run->shard_ids[input], path);
    return id ? run->shards[id - 1] : NULL;
}

kingest_status ki_run_add_shard(ki_run *run, ki_shard *shard, kingest_error *err) {
    size_t *id = shard ? ki_map_at(&run->shard_ids[shard->input], shard->path) : NULL;
    ki_shard **slot = id ? ki_array_add(&run->shards, &run->shard_count, sizeof(ki_shard *)) : NULL;
    if (!slot) {
        ki_shard_free(shard);
        return ki_out_of_memory(err);
    }
    *slot = shard;
    shard->id = run->shard_count - 1;
    shard->id_entry = id;
    *id = run->shard_count;
    return KINGEST_OK;
}

void ki_run_sort_shards(ki_run *run) {
    ki_sort_shards(run->shards, run->shard_count);
    for (size_t i = 0; i < run->shard_count; i++) {
        run->shards[i]->id = i;
        *run->shards[i]->id_entry = i + 1;
    }
}
