/* The exact sums of values and of their squares. Nothing is rounded before the end, so the mean and
 * the deviation are stable, never overflow, and do not depend on the order of the values. */
#pragma once

#include "column/type.h"
#include "profile/batch.h"

enum { KI_SUM_WORDS = 36 };

/* Whole numbers, lowest word first, of a unit that is less than any double. Zero is empty. */
typedef struct {
    uint64_t positive[KI_SUM_WORDS];
    uint64_t negative[KI_SUM_WORDS];
    uint64_t squares[2 * KI_SUM_WORDS];
} ki_sums;

typedef struct ki_bin ki_bin;

/* Gathers values by sign and exponent, where adding is cheap. Zero is ready. */
typedef struct {
    ki_bin *bins;
    uint32_t highest; /* of the exponents in use */
    uint32_t depth;   /* 2048 less the lowest, but for 0 */
} ki_adder;

/* Adds each value `counts` times, or once if that is NULL. False when memory runs out. */
bool ki_adder_add(ki_adder *adder, ki_type type, const ki_value *values, const uint64_t *counts,
                  size_t count);
/* Moves all that was added to `sums`. */
void ki_adder_flush(ki_adder *adder, ki_sums *sums);
void ki_adder_free(ki_adder *adder);

void ki_sums_merge(ki_sums *sums, const ki_sums *more);
/* Of `count` finite values, which is at least 1. */
double ki_sums_mean(const ki_sums *sums, uint64_t count);
/* The sample's, so `count` is at least 2. */
double ki_sums_deviation(const ki_sums *sums, uint64_t count);
