#include "ingest/limit.h"

#include <stdlib.h>

#include "ingest/member.h"

typedef struct {
    const ki_shard *shard;
    uint64_t rows_before;
    size_t previous; /* the mate that was read before it, + 1 */
} entry;

/* Returns whether the shard could be the first of its mates. */
static bool name_mates(const ki_settings *settings, const ki_shard *shard, ki_buffer *out) {
    ki_span stem = ki_member_stem(shard->path), folder = ki_member_folder(shard->path);
    ki_span counter = {stem.data + stem.size, 0};
    if (settings->options.table)
        return true;
    if (settings->options.no_merge || !ki_previous_counter(stem, &counter))
        return false;
    for (ki_span earlier = counter; ki_previous_counter(stem, &earlier);)
        if (counter.data - earlier.data <= (ptrdiff_t)(earlier.size + strlen("-of-")) &&
            memmem(earlier.data, (size_t)(counter.data - earlier.data), "of", 2))
            counter = earlier;
    ki_buffer_printf(out, "%.*s/", (int)folder.size, folder.data);
    ki_append_family_name(out, stem, counter);
    return strtoul(counter.data, NULL, 10) <= 1;
}

kingest_status ki_limit_guess(ki_limiter *limiter, const ki_settings *settings, ki_shard *shard,
                              kingest_error *err) {
    shard->quota = settings->limit;
    shard->has_quota = true;
    if (!settings->options.limit || shard->maybe_table) /* which may not last */
        return KINGEST_OK;
    ki_buffer name = {0};
    bool first = name_mates(settings, shard, &name);
    size_t *latest = ki_map_at(&limiter->latest, ki_buffer_string(&name));
    bool failed = name.failed || !latest;
    ki_buffer_free(&name);
    if (failed)
        return ki_out_of_memory(err);
    const entry *entries = (const entry *)limiter->entries.data;
    size_t mate = *latest;
    while (mate && ki_shard_order(entries[mate - 1].shard, shard) > 0)
        mate = entries[mate - 1].previous;
    if (!mate && !first)
        return KINGEST_OK;
    entry own = {shard,
                 mate ? entries[mate - 1].rows_before + entries[mate - 1].shard->rows.kept : 0,
                 *latest};
    shard->quota -= KI_MIN(shard->quota, own.rows_before);
    ki_buffer_append(&limiter->entries, &own, sizeof own);
    KI_TRY(ki_buffer_check(&limiter->entries, err));
    *latest = limiter->entries.size / sizeof own;
    return KINGEST_OK;
}

void ki_limiter_free(ki_limiter *limiter) {
    ki_map_free(&limiter->latest);
    ki_buffer_free(&limiter->entries);
}

ki_shard *ki_limit_settle(const ki_planned_table *table, uint64_t limit) {
    ki_shard *last = NULL;
    for (size_t i = 0; i < table->shard_count; i++) {
        ki_shard *shard = table->shards[i];
        if (shard->state != KI_READ && shard->state != KI_PAST_LIMIT)
            continue;
        if (!limit && last) {
            shard->state = KI_PAST_LIMIT;
            last->rows.limited = true;
        } else if (shard->state == KI_PAST_LIMIT || shard->rows.kept > limit ||
                   (shard->rows.limited && shard->rows.kept < limit)) {
            shard->quota = limit;
            shard->has_quota = true;
            return shard;
        } else {
            limit -= shard->rows.kept;
            last = shard;
        }
    }
    return NULL;
}
