/* The shortest decimal that reads back as a given float, by Giulietti's Schubfach method. Needs
 * ki_decimal_prepare(). */
#pragma once

#include "column/decimal.h"

/* digits * 10^exponent. The digits may end in zeros. */
typedef struct {
    uint64_t digits;
    int exponent;
} ki_decimal;

/* The whole part of `number` times a power of ten, made odd if a fraction was lost. The power is
 * rounded up, and a float32 needs only its high word. */
KI_INLINE uint64_t ki_scale_to_odd(uint64_t number, const uint64_t *power, bool wide) {
    unsigned __int128 product = (unsigned __int128)number * (power[0] + !wide);
    if (wide)
        product += (unsigned __int128)number * (power[1] + 1) >> 64;
    return (uint64_t)(product >> 64) | ((uint64_t)product >> (wide ? 1 : 33) != 0);
}

/* `bits` are those of a double if `wide`, else of a float32: finite, positive and not 0. */
KI_INLINE ki_decimal ki_shortest(uint64_t bits, bool wide) {
    int fraction_bits = wide ? 52 : 23, biased = (int)(bits >> fraction_bits);
    uint64_t fraction = bits & (((uint64_t)1 << fraction_bits) - 1);
    uint64_t quarters = 4 * (fraction | (uint64_t)(biased > 0) << fraction_bits);
    int binary = biased + !biased - (wide ? 1075 : 150);
    bool lopsided = !fraction && biased > 1; /* the float below is nearer than the one above */

    /* In units of 10^exponent, what reads as this float spans at least 1 and less than 10. The
     * constants are log10(2), log10(4/3) and log2(10) in fixed point. */
    int exponent = (binary * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    int shift = binary + ((-exponent * 1741647) >> 19) + 1;
    const uint64_t *power = ki_powers_of_five[-exponent - KI_LEAST_POWER];
    uint64_t odd = fraction & 1; /* a tie reads as the even neighbour */
    uint64_t least = ki_scale_to_odd((quarters - 2 + lopsided) << shift, power, wide) + odd;
    uint64_t exact = ki_scale_to_odd(quarters << shift, power, wide);
    uint64_t most = ki_scale_to_odd((quarters + 2) << shift, power, wide) - odd;

    /* So it holds at most one multiple of ten, which wins; else the nearest whole number does. */
    uint64_t tens = most / 40, below = exact / 4;
    bool nearer_above = (exact & 3) + (below & 1) > 2;
    uint64_t nearest = below + ((4 * below < least) | (nearer_above & (4 * below + 4 <= most)));
    uint64_t tens_win = 0 - (uint64_t)(40 * tens >= least); /* a branch would be a coin toss */
    return (ki_decimal){(10 * tens & tens_win) | (nearest & ~tens_win), exponent};
}
