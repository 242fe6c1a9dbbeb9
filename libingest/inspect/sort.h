/* A radix sort of numbered keys. */
#pragma once

#include "base/set.h"

typedef struct {
    uint64_t prefix;
    uint32_t number;
} ki_sort_entry;

/* Both need room for as many entries again, after those that they sort. */

/* By their prefixes, which all differ. */
void ki_sort_entries(ki_sort_entry *entries, size_t count);
/* Fills in an entry for each key of the set, in the order of their bytes. */
void ki_sort_set(const ki_set *set, ki_sort_entry *entries);
