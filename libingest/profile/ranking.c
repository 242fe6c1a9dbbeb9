#include "profile/ranking.h"

#define SIGN ((uint64_t)1 << 63)

/* A byte at a time, which is several times as fast as qsort(). Returns the array with the result.
 */
static ki_ranked *sort(ki_ranked *items, ki_ranked *spare, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= items[i].order ^ items[0].order;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(uint8_t)(differing >> shift))
            continue;
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(items[i].order >> shift) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(uint8_t)(items[i].order >> shift)]++] = items[i];
        ki_ranked *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

bool ki_rank(const ki_profile *profile, ki_profiler *profiler, ki_ranking *out) {
    bool sampled = profile->sketch.size, real = ki_type_is_float(profile->figures.type);
    const ki_entries *list = sampled ? &profile->sample : &profile->tally;
    size_t count = ki_entry_count(list);
    ki_ranked *items =
        (ki_ranked *)ki_buffer_reserve(&profiler->scratch, 2 * count * sizeof *items);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++) {
        const ki_entry *entry = ki_entry_at(list, i);
        uint64_t order = real && entry->key.integer < 0 ? ~entry->key.bits : entry->key.bits ^ SIGN;
        items[i] = (ki_ranked){order, sampled ? 1 : entry->number, i};
    }
    items = sort(items, items + count, count);
    *out = (ki_ranking){list, items, 0, 0};
    for (size_t i = 0; i < count; i++) {
        out->total += items[i].count;
        if (out->count && items[out->count - 1].order == items[i].order)
            items[out->count - 1].count += items[i].count;
        else
            items[out->count++] = items[i];
    }
    return true;
}
