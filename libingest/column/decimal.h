/* The double nearest to digits * 10^exponent. */
#pragma once

#include "base/cpu.h"

#define KI_LEAST_POWER (-342)
#define KI_GREATEST_POWER 324

extern const double ki_exact_powers_of_ten[23];

/* The top 128 bits of each power of five, high word first. ki_decimal_prepare() fills it. */
extern uint64_t ki_powers_of_five[KI_GREATEST_POWER - KI_LEAST_POWER + 1][2];
void ki_decimal_prepare(void);

/* Eisel and Lemire's method. False, for strtod() to decide, when the truncated power leaves the
 * rounding in doubt, or the result is not a normal double. `digits` is not 0. */
KI_INLINE bool ki_decimal_wide(uint64_t digits, int64_t exponent, double *out) {
    if (exponent < KI_LEAST_POWER || exponent > KI_GREATEST_POWER)
        return false;
    const uint64_t *power = ki_powers_of_five[exponent - KI_LEAST_POWER];
    int zeros = __builtin_clzll(digits);
    digits <<= zeros;
    unsigned __int128 product =
        (unsigned __int128)digits * power[0] + (((unsigned __int128)digits * power[1]) >> 64);
    uint64_t high = (uint64_t)(product >> 64), low = (uint64_t)product;
    unsigned top = (unsigned)(high >> 63);
    uint64_t kept = high >> (9 + top); /* 53 bits, and one to round by */
    /* The true product is at most two units of `low` larger. Only beside a halfway point can that,
     * or a tie, change the rounding. */
    if (KI_UNLIKELY(low + 2 <= 2)) {
        uint64_t half = (uint64_t)1 << (9 + top);
        if (((high + (low != 0)) & (2 * half - 1)) == half)
            return false;
    }
    int64_t biased = ((217706 * exponent) >> 16) + 1086 + top - zeros; /* 217706 = log2(10) << 16 */
    if (KI_UNLIKELY(biased < 1 || biased > 2045))
        return false;
    /* The leading bit, and a carry out of the rounding, add to the exponent. */
    uint64_t bits = ((uint64_t)(biased - 1) << 52) + ((kept + 1) >> 1);
    memcpy(out, &bits, sizeof bits);
    return true;
}

KI_INLINE bool ki_decimal_to_double(uint64_t digits, int64_t exponent, double *out) {
    if (digits > (uint64_t)1 << 53 || exponent < -22 || exponent > 22)
        return digits && ki_decimal_wide(digits, exponent, out);
    /* The operands are exact and one power is 1, so there is one rounding. */
    int64_t down = -exponent & (exponent >> 63);
    *out = (double)(int64_t)digits * ki_exact_powers_of_ten[exponent + down] /
           ki_exact_powers_of_ten[down];
    return true;
}
