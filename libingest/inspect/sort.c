#include "inspect/sort.h"

#include <stdlib.h>

#include "base/cpu.h"

enum { FEW = 24, BUCKETS = 256, DEEPEST = 128 /* bytes of a key, which bounds the recursion */ };

typedef struct {
    const ki_set *set; /* NULL if the prefixes are the whole keys */
    ki_sort_entry *scratch;
} sorter;

static int compare_keys(const void *a, const void *b, void *set) {
    ki_span left = ki_set_key(set, ((const ki_sort_entry *)a)->number);
    ki_span right = ki_set_key(set, ((const ki_sort_entry *)b)->number);
    int order = memcmp(left.data, right.data, KI_MIN(left.size, right.size));
    return order ? order : (left.size > right.size) - (left.size < right.size);
}

static void sort_few(const sorter *s, ki_sort_entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        ki_sort_entry entry = entries[i], *at = entries + i;
        for (; at > entries && at[-1].prefix >= entry.prefix; at--) {
            if (at[-1].prefix == entry.prefix && compare_keys(at - 1, &entry, (void *)s->set) < 0)
                break;
            at[0] = at[-1];
        }
        *at = entry;
    }
}

/* The eight bytes from `depth` on, with zeros after a key's end. */
static void load_prefixes(const ki_set *set, ki_sort_entry *entries, size_t count, size_t depth) {
    for (ki_sort_entry *entry = entries; entry < entries + count; entry++) {
        ki_span key = ki_set_key(set, entry->number);
        size_t missing = 8 * (depth + 8 - KI_MIN(key.size, depth + 8));
        entry->prefix = key.size > depth
                            ? __builtin_bswap64(ki_load64(key.data + depth)) >> missing << missing
                            : 0;
    }
}

static void sort(const sorter *s, ki_sort_entry *entries, size_t count, size_t depth);

static void sort_by_byte(const sorter *s, ki_sort_entry *entries, size_t count, size_t depth,
                         unsigned shift) {
    uint32_t ends[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(entries[i].prefix >> shift) % BUCKETS + 1]++;
    for (size_t bucket = 1; bucket < BUCKETS; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (size_t i = 0; i < count; i++)
        s->scratch[ends[(entries[i].prefix >> shift) % BUCKETS]++] = entries[i];
    memcpy(entries, s->scratch, count * sizeof *entries);
    for (size_t bucket = 0, start = 0; bucket < BUCKETS; start = ends[bucket++])
        if (ends[bucket] - start > 1)
            sort(s, entries + start, ends[bucket] - start, depth);
}

static void sort(const sorter *s, ki_sort_entry *entries, size_t count, size_t depth) {
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= entries[i].prefix ^ entries[0].prefix;
    if (count <= FEW) {
        sort_few(s, entries, count);
    } else if (differing) {
        sort_by_byte(s, entries, count, depth, KI_MAX(8, ki_bit_width(differing)) - 8);
    } else if (depth < DEEPEST) {
        load_prefixes(s->set, entries, count, depth + 8);
        sort(s, entries, count, depth + 8);
    } else {
        qsort_r(entries, count, sizeof *entries, compare_keys, (void *)s->set);
    }
}

void ki_sort_entries(ki_sort_entry *entries, size_t count) {
    sort(&(sorter){NULL, entries + count}, entries, count, 0);
}

void ki_sort_set(const ki_set *set, ki_sort_entry *entries) {
    for (size_t i = 0; i < set->count; i++)
        entries[i].number = (uint32_t)i;
    load_prefixes(set, entries, set->count, 0);
    sort(&(sorter){set, entries + set->count}, entries, set->count, 0);
}
