#include "profile/sums.h"

#include <math.h>
#include <stdlib.h>

#include "base/cpu.h"

typedef unsigned __int128 wide;

/* A double is its mantissa times 2^(exponent - UNIT), and an integer goes by the exponent UNIT. */
enum { UNIT = 1075, NEGATIVE = 2048, BINS = 2 * NEGATIVE, SQUARE_WORDS = 2 * KI_SUM_WORDS };

struct ki_bin {
    wide sum;
    wide squares;
    uint64_t squares_above;
};

KI_INLINE void add_to_bin(ki_bin *bin, uint64_t magnitude, uint64_t times) {
    wide sum = (wide)magnitude * times;
    wide low = (wide)(uint64_t)sum * magnitude, high = (wide)(uint64_t)(sum >> 64) * magnitude;
    bin->sum += sum;
    if (KI_UNLIKELY(__builtin_add_overflow(bin->squares, low, &bin->squares)))
        bin->squares_above++;
    if (KI_UNLIKELY(high))
        bin->squares_above += (uint64_t)(high >> 64) +
                              __builtin_add_overflow(bin->squares, high << 64, &bin->squares);
}

/* A loop of its own, so that it takes several values at a time. */
KI_VECTORIZED static void take_reals_apart(ki_adder *adder, const ki_value *restrict values,
                                           size_t count, uint64_t *restrict magnitudes,
                                           uint32_t *restrict offsets) {
    uint32_t highest = adder->highest, depth = adder->depth;
    for (size_t i = 0; i < count; i++) {
        uint32_t bin = (uint32_t)(values[i].bits >> 52), exponent = bin % NEGATIVE;
        magnitudes[i] = (values[i].bits << 12 >> 12) | (uint64_t)KI_MIN(exponent, 1) << 52;
        offsets[i] = bin * (uint32_t)sizeof(ki_bin);
        highest = KI_MAX(highest, exponent);
        depth = KI_MAX(depth, (NEGATIVE - exponent) % NEGATIVE);
    }
    adder->highest = highest;
    adder->depth = depth;
}

KI_VECTORIZED static void take_integers_apart(ki_adder *adder, const ki_value *restrict values,
                                              size_t count, uint64_t *restrict magnitudes,
                                              uint32_t *restrict offsets) {
    for (size_t i = 0; i < count; i++) {
        uint64_t sign = values[i].bits >> 63;
        magnitudes[i] = (values[i].bits ^ (0 - sign)) + sign;
        offsets[i] = ((uint32_t)sign * NEGATIVE + UNIT) * (uint32_t)sizeof(ki_bin);
    }
    adder->highest = KI_MAX(adder->highest, UNIT);
    adder->depth = KI_MAX(adder->depth, NEGATIVE - UNIT);
}

bool ki_adder_add(ki_adder *adder, ki_type type, const ki_value *values, const uint64_t *counts,
                  size_t count) {
    if (!adder->bins && !(adder->bins = calloc(BINS, sizeof *adder->bins)))
        return false;
    uint64_t magnitudes[KI_PROFILE_BATCH];
    uint32_t offsets[KI_PROFILE_BATCH];
    if (ki_type_is_float(type))
        take_reals_apart(adder, values, count, magnitudes, offsets);
    else
        take_integers_apart(adder, values, count, magnitudes, offsets);
    char *bins = (char *)adder->bins;
    if (counts)
        for (size_t i = 0; i < count; i++)
            add_to_bin((ki_bin *)(bins + offsets[i]), magnitudes[i], counts[i]);
    else
        for (size_t i = 0; i < count; i++)
            add_to_bin((ki_bin *)(bins + offsets[i]), magnitudes[i], 1);
    return true;
}

/* Adds `value` to the number that starts at `words`, which is long enough for any carry. */
static void add_at(uint64_t *words, wide value) {
    for (; value; words++)
        value = (value >> 64) + __builtin_add_overflow(*words, (uint64_t)value, words);
}

static void add_shifted(uint64_t *words, wide value, size_t shift) {
    for (words += shift / 64; value; words++, value >>= 64)
        add_at(words, (wide)(uint64_t)value << (shift % 64));
}

static void flush_bins(ki_adder *adder, size_t exponent, ki_sums *sums) {
    size_t shift = KI_MAX(exponent, 1);
    for (size_t sign = 0; sign < 2; sign++) {
        ki_bin *bin = &adder->bins[sign * NEGATIVE + exponent];
        if (!bin->sum)
            continue;
        add_shifted(sign ? sums->negative : sums->positive, bin->sum, shift);
        add_shifted(sums->squares, bin->squares, 2 * shift);
        add_shifted(sums->squares, bin->squares_above, 2 * shift + 128);
        *bin = (ki_bin){0};
    }
}

void ki_adder_flush(ki_adder *adder, ki_sums *sums) {
    if (!adder->bins)
        return;
    flush_bins(adder, 0, sums);
    for (size_t exponent = NEGATIVE - adder->depth; exponent <= adder->highest; exponent++)
        flush_bins(adder, exponent, sums);
    adder->highest = adder->depth = 0;
}

void ki_adder_free(ki_adder *adder) {
    free(adder->bins);
}

void ki_sums_merge(ki_sums *sums, const ki_sums *more) {
    for (size_t i = 0; i < KI_SUM_WORDS; i++) {
        add_at(sums->positive + i, more->positive[i]);
        add_at(sums->negative + i, more->negative[i]);
    }
    for (size_t i = 0; i < SQUARE_WORDS; i++)
        add_at(sums->squares + i, more->squares[i]);
}

/* False if `b` is the greater. */
static bool subtract(const uint64_t *a, const uint64_t *b, size_t words, uint64_t *out) {
    uint64_t borrow = 0;
    for (size_t i = 0; i < words; i++) {
        wide difference = (wide)a[i] - b[i] - borrow;
        out[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 127);
    }
    return !borrow;
}

static void divide(uint64_t *number, size_t words, uint64_t divisor) {
    for (uint64_t rest = 0; words--;) {
        wide part = (wide)rest << 64 | number[words];
        number[words] = (uint64_t)(part / divisor);
        rest = (uint64_t)part - number[words] * divisor;
    }
}

/* The number is the result times 2^*exponent, which is even. */
static double to_double(const uint64_t *number, size_t words, int *exponent) {
    while (words > 2 && !number[words - 1])
        words--;
    *exponent = 64 * ((int)words - 2);
    return (double)((wide)number[words - 1] << 64 | number[words - 2]);
}

/* Returns its sign. */
static double total(const ki_sums *sums, uint64_t *out) {
    if (subtract(sums->positive, sums->negative, KI_SUM_WORDS, out))
        return 1;
    subtract(sums->negative, sums->positive, KI_SUM_WORDS, out);
    return -1;
}

double ki_sums_mean(const ki_sums *sums, uint64_t count) {
    uint64_t sum[KI_SUM_WORDS];
    int exponent;
    double sign = total(sums, sum);
    divide(sum, KI_SUM_WORDS, count);
    double mean = to_double(sum, KI_SUM_WORDS, &exponent);
    return sign * ldexp(mean, exponent - UNIT);
}

/* The variance is (count * squares - sum^2) / (count * (count - 1)). */
double ki_sums_deviation(const ki_sums *sums, uint64_t count) {
    uint64_t sum[KI_SUM_WORDS], squared[SQUARE_WORDS] = {0}, spread[SQUARE_WORDS] = {0};
    total(sums, sum);
    for (size_t i = 0; i < KI_SUM_WORDS; i++)
        for (size_t k = 0; k < KI_SUM_WORDS && sum[i]; k++)
            add_at(squared + i + k, (wide)sum[i] * sum[k]);
    for (size_t i = 0; i < SQUARE_WORDS; i++)
        add_at(spread + i, (wide)sums->squares[i] * count);
    subtract(spread, squared, SQUARE_WORDS, spread);
    int exponent;
    double variance = to_double(spread, SQUARE_WORDS, &exponent) / (double)count;
    return ldexp(sqrt(variance / (double)(count - 1)), exponent / 2 - UNIT);
}
