#include "profile/sketch.h"

#include <math.h>
#include <pthread.h>

#include "base/cpu.h"

/* A key picks a byte, and has rank r with the chance 2^-r. The byte holds the highest rank that it
 * has seen, and in its last two bits whether it has seen the two ranks below that. */
enum { RANKS = 32, BYTE_VALUES = 4 * RANKS };

/* Bit r + 2 stands for rank r. */
static uint64_t ranks_of(uint8_t byte) {
    return byte ? (uint64_t)(4 | (byte & 3)) << (byte / 4) % RANKS : 0;
}

static uint8_t byte_of(uint64_t ranks) {
    unsigned highest = ranks ? ki_bit_width(ranks) - 3 : 0;
    return (uint8_t)(4 * highest + ((ranks >> highest) & 3));
}

static uint8_t after_rank[RANKS * BYTE_VALUES + UINT8_MAX];

static void fill_after_rank(void) {
    for (unsigned rank = 1; rank < RANKS; rank++)
        for (unsigned byte = 0; byte < BYTE_VALUES; byte++)
            after_rank[rank * BYTE_VALUES + byte] =
                byte_of(ranks_of((uint8_t)byte) | (uint64_t)4 << rank);
}

KI_INLINE uint32_t mix(uint32_t word) {
    word = (word ^ (word >> 16)) * 0x85EBCA6BU;
    word = (word ^ (word >> 13)) * 0xC2B2AE35U;
    return word ^ (word >> 16);
}

/* In halves of 32 bits, which vector units can multiply. The rank is the place of the lowest bit
 * that is set, which the exponent of a float tells. */
KI_VECTORIZED static void hash_keys(const ki_value *restrict keys, size_t count, uint32_t mask,
                                    uint32_t *restrict places, uint32_t *restrict ranks) {
    for (size_t i = 0; i < count; i++) {
        uint32_t high = (uint32_t)(keys[i].bits >> 32) * 0x9E3779B9U + 1;
        uint32_t low = mix((uint32_t)keys[i].bits ^ high ^ (high >> 15));
        high = mix(high + low) | 1U << (RANKS - 2);
        union {
            float real;
            uint32_t bits;
        } lowest = {(float)(int32_t)(high & (0 - high))};
        places[i] = low & mask;
        ranks[i] = ((lowest.bits >> 23) - 126) * BYTE_VALUES;
    }
}

void ki_sketch_add(ki_buffer *sketch, const ki_value *keys, size_t count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_after_rank);
    uint32_t places[KI_PROFILE_BATCH], ranks[KI_PROFILE_BATCH];
    hash_keys(keys, count, (uint32_t)sketch->size - 1, places, ranks);
    uint8_t *bytes = (uint8_t *)sketch->data;
    for (size_t i = 0; i < count; i++)
        bytes[places[i]] = after_rank[ranks[i] + bytes[places[i]]];
}

static void fold(ki_buffer *sketch, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t *byte = (uint8_t *)&sketch->data[i & (sketch->size - 1)];
        *byte = byte_of(ranks_of(*byte) | ranks_of((uint8_t)bytes[i]));
    }
}

void ki_sketch_merge(ki_buffer *sketch, const ki_buffer *more) {
    size_t size = sketch->size;
    sketch->size = KI_MIN(size, more->size);
    fold(sketch, sketch->data + sketch->size, size - sketch->size);
    fold(sketch, more->data, more->size);
}

/* With k keys to a byte, rank r is unseen with the chance exp(-k * 2^-r). This finds the k that
 * makes what was seen and unseen most likely, by halving. */
double ki_sketch_estimate(const ki_buffer *sketch) {
    uint32_t bytes[256] = {0};
    for (size_t i = 0; i < sketch->size; i++)
        bytes[(uint8_t)sketch->data[i]]++;
    double seen[RANKS] = {0}, unseen = 0, low = 0x1p-20, high = 0x1p30;
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        unseen += ldexp(bytes[byte], -(byte / 4));
        for (int rank = KI_MAX(1, byte / 4 - 2); rank <= byte / 4; rank++)
            *((ranks_of((uint8_t)byte) >> (rank + 2)) & 1 ? &seen[rank] : &unseen) +=
                ldexp(bytes[byte], -rank);
    }
    for (int step = 0; step < 28; step++) {
        double middle = sqrt(low * high), slope = -unseen;
        for (int rank = 1; rank < RANKS; rank++)
            slope += seen[rank] ? seen[rank] / expm1(ldexp(middle, -rank)) : 0;
        *(slope > 0 ? &low : &high) = middle;
    }
    return low * (double)sketch->size;
}
