/* Estimates a count of distinct keys, by Ertl's UltraLogLog. The sketch is a power of two of bytes,
 * which start as zeros and end the same for the keys in any order. With n bytes, the standard error
 * is at most 0.76 / sqrt(n). */
#pragma once

#include "column/type.h"
#include "profile/batch.h"

void ki_sketch_add(ki_buffer *sketch, const ki_value *keys, size_t count);
/* Shrinks to the smaller of the two sizes. */
void ki_sketch_merge(ki_buffer *sketch, const ki_buffer *more);
double ki_sketch_estimate(const ki_buffer *sketch);
