/* The usual numbers, several cells at a time. */
#pragma once

#include "base/cpu.h"
#include "column/vector.h"

typedef enum {
    KI_LANES_INTEGER,      /* up to 8 digits, that print back as they are */
    KI_LANES_LONG_INTEGER, /* the same, of any size that fits */
    KI_LANES_SHORT_REAL,   /* up to 8 digits and marks */
    KI_LANES_LONG_REAL,    /* up to 24 bytes, with the mark among the first 8 */
} ki_lanes_kind;

/* Reads cells from `row` on for as long as they are all of the kind, and
 * returns how many. Real numbers are correctly rounded doubles. Needs a SIMD kernel. */
size_t ki_lanes_read(ki_kernel kernel, ki_lanes_kind kind, const ki_cells *cells, size_t row,
                     char mark, ki_value *out);
