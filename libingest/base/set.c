#include "base/set.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/large.h"

typedef struct ki_set_slot {
    uint32_t hash;
    uint32_t taken; /* the key's number + 1 */
} slot;

ki_span ki_set_key(const ki_set *set, size_t number) {
    const size_t *ends = (const size_t *)set->ends.data;
    size_t start = number ? ends[number - 1] : 0;
    return (ki_span){set->bytes.data + start, ends[number] - start};
}

static uint32_t hash_of(ki_span key) {
    return (uint32_t)(ki_hash_text(key) >> 16);
}

/* The key's slot, or the free one where it would go. */
static slot *slot_of(const ki_set *set, ki_span key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        slot *s = &set->slots[at & set->mask];
        if (!s->taken || (s->hash == hash && ki_span_equal(ki_set_key(set, s->taken - 1), key)))
            return s;
    }
}

static bool grow(ki_set *set) {
    size_t mask = KI_MAX(63, 2 * set->mask + 1);
    size_t size = (mask + 1) * sizeof(slot);
    slot *slots =
        mask <= UINT32_MAX ? (slot *)ki_buffer_reserve_large(&(ki_buffer){0}, size) : NULL;
    if (!slots)
        return false;
    memset(slots, 0, size);
    for (size_t i = 0; set->slots && i <= set->mask; i++) {
        size_t at = set->slots[i].hash & mask;
        while (set->slots[i].taken && slots[at].taken)
            at = (at + 1) & mask;
        if (set->slots[i].taken)
            slots[at] = set->slots[i];
    }
    free(set->slots);
    set->slots = slots;
    set->mask = mask;
    return true;
}

static size_t add(ki_set *set, ki_span key, uint32_t hash) {
    if (2 * set->count >= set->mask && !grow(set))
        return KI_NOT_IN_SET;
    slot *s = slot_of(set, key, hash);
    if (s->taken)
        return s->taken - 1;
    char *bytes = ki_buffer_reserve_large(&set->bytes, key.size);
    size_t *end = (size_t *)ki_buffer_reserve_large(&set->ends, sizeof *end);
    if (!bytes || !end)
        return KI_NOT_IN_SET;
    memcpy(bytes, key.data, key.size);
    *end = set->bytes.size += key.size;
    set->ends.size += sizeof *end;
    *s = (slot){hash, (uint32_t)++set->count};
    return set->count - 1;
}

size_t ki_set_add(ki_set *set, ki_span key) {
    return add(set, key, hash_of(key));
}

bool ki_set_add_many(ki_set *set, const ki_span *keys, size_t count, uint32_t *numbers) {
    enum { STEP = 64, CACHED = 1 << 15 };
    for (size_t from = 0, to; from < count; from = to) {
        to = KI_MIN(count, from + STEP);
        /* The slots, and then the keys that they lead to, come from memory side by side. */
        for (size_t i = from; i < to; i++) {
            numbers[i] = hash_of(keys[i]);
            if (set->mask >= CACHED)
                __builtin_prefetch(&set->slots[numbers[i] & set->mask]);
        }
        for (size_t i = from; i < to && set->mask >= CACHED; i++) {
            slot s = set->slots[numbers[i] & set->mask];
            if (s.taken && s.hash == numbers[i])
                __builtin_prefetch(ki_set_key(set, s.taken - 1).data);
        }
        for (size_t i = from; i < to; i++) {
            size_t number = add(set, keys[i], numbers[i]);
            if (number == KI_NOT_IN_SET)
                return false;
            numbers[i] = (uint32_t)number;
        }
    }
    return true;
}

size_t ki_set_find(const ki_set *set, ki_span key) {
    return set->count ? (size_t)slot_of(set, key, hash_of(key))->taken - 1 : KI_NOT_IN_SET;
}

size_t ki_set_memory(const ki_set *set) {
    return set->bytes.size + set->ends.size + set->mask * sizeof(slot);
}

void ki_set_free(ki_set *set) {
    ki_buffer_free(&set->bytes);
    ki_buffer_free(&set->ends);
    free(set->slots);
    *set = (ki_set){0};
}
