/* DELTA_BINARY_PACKED. The slack of parquet/rle.h applies. */
#pragma once

#include "column/type.h"
#include "parquet/thrift.h"

enum { KI_DELTA_BLOCK = 128, KI_MINIBLOCKS = 4 };

static inline size_t ki_delta_bound(size_t count) {
    return (count + 128) * 9;
}

/* `narrow` is for 32-bit columns, whose differences wrap at that width. Returns the end. */
uint8_t *ki_delta_encode(const ki_value *values, size_t count, bool narrow, uint8_t *out);
