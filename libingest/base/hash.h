/* Quick hashes, the same on every machine. Samples and buckets are drawn by them, so a change here
 * changes users' results. */
#pragma once

#include "base/cpu.h"
#include "base/text.h"

KI_INLINE uint64_t ki_hash_pair(uint64_t a, uint64_t b) {
    unsigned __int128 product =
        (unsigned __int128)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD6E8FEB86659FD93U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Text of 1 to 8 bytes, of which all 8 can be read. */
KI_INLINE uint64_t ki_short_text(ki_span text) {
    return ki_load64(text.data) << ((0 - 8 * text.size) & 63);
}

/* The text is not empty, and at least 8 bytes can be read from its start. */
KI_INLINE uint64_t ki_hash_text(ki_span text) {
    if (text.size <= 8)
        return ki_hash_pair(ki_short_text(text), text.size);
    uint64_t hash = text.size;
    const char *last = text.data + text.size - 8;
    for (; text.data + 8 < last; text.data += 16)
        hash = ki_hash_pair(ki_load64(text.data), ki_load64(text.data + 8) ^ hash);
    return ki_hash_pair(ki_load64(KI_MIN(text.data, last)), ki_load64(last) ^ hash);
}

/* The hashes above serve a table. This one also makes every bit look random, as a sample needs. */
KI_INLINE uint64_t ki_hash_evenly(uint64_t value, uint64_t seed) {
    return ki_hash_pair(ki_hash_pair(value, 0), ki_hash_pair(seed, value));
}
