/* Parquet's hybrid of runs and bit-packing, for dictionary indices and definition levels.
 * Encoders may write KI_SLACK bytes past their output. parquet/unpack.h reads it back. */
#pragma once

#include "base/cpu.h"
#include "parquet/thrift.h"

static inline size_t ki_rle_bound(size_t count, unsigned width) {
    return (count + 8) * width / 8 + count / 2 + 32;
}

/* Each returns the end of what it wrote. */
uint8_t *ki_rle_encode(const uint32_t *values, size_t count, unsigned width, uint8_t *out);
/* For a bitmap, which is width 1 already packed. */
uint8_t *ki_rle_encode_bits(const uint8_t *bits, size_t count, uint8_t *out);
uint8_t *ki_rle_encode_run(uint32_t value, size_t count, unsigned width, uint8_t *out);

/* Writes values of `width` bits, least significant bit first. Start from {.to = out}. */
typedef struct {
    uint8_t *to;
    uint64_t pending;
    unsigned bits;
} ki_bit_writer;

/* `width` is at most 56. Whole bytes are written at once; `to` ends at the last, partial one. */
KI_INLINE void ki_put_bits(ki_bit_writer *writer, uint64_t value, unsigned width) {
    writer->pending |= value << writer->bits;
    writer->bits += width;
    ki_store64(writer->to, writer->pending);
    writer->to += writer->bits / 8;
    writer->pending >>= writer->bits & 56;
    writer->bits &= 7;
}
