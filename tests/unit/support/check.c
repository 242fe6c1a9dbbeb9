#include "support/check.h"

uint64_t random_next(uint64_t *seed) {
    uint64_t x = *seed += 0x9E3779B97F4A7C15U;
    x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93U;
    x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93U;
    return x ^ (x >> 32);
}

size_t random_below(uint64_t *seed, size_t bound) {
    return (size_t)(random_next(seed) % bound);
}
