/* DELTA_BINARY_PACKED. The slack of parquet/rle.h applies. */
#pragma once

#include "column/type.h"
#include "parquet/thrift.h"

static inline size_t ki_delta_bound(size_t count) {
    return (count + 128) * 9;
}

/* `narrow` is for 32-bit columns, whose differences wrap at that width. Returns the end. */
uint8_t *ki_delta_encode(const ki_value *values, size_t count, bool narrow, uint8_t *out);
void ki_delta_decode(ki_bytes *in, size_t count, bool narrow, ki_value *out);
