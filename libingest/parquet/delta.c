#include "parquet/delta.h"

#include "parquet/rle.h"

enum { BLOCK = KI_DELTA_BLOCK, MINIBLOCKS = KI_MINIBLOCKS, MINIBLOCK = BLOCK / MINIBLOCKS };

KI_INLINE uint8_t *pack(const uint64_t *values, unsigned width, uint8_t *out) {
    ki_bit_writer writer = {.to = out};
    if (width <= 28) {
        for (size_t i = 0; i < MINIBLOCK; i += 2)
            ki_put_bits(&writer, values[i] | values[i + 1] << width, 2 * width);
        return writer.to;
    }
    for (size_t i = 0; i < MINIBLOCK; i++) {
        ki_put_bits(&writer, values[i] & 0xFFFFFFF, 28);
        ki_put_bits(&writer, values[i] >> 28, width - 28);
    }
    return writer.to;
}

/* Encodes the differences between values[0 ... count]. */
KI_VECTORIZED static uint8_t *encode_block(const ki_value *values, size_t count, bool narrow,
                                           uint8_t *out) {
    uint64_t deltas[BLOCK];
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        uint64_t delta = values[i + 1].bits - values[i].bits;
        int64_t wrapped = narrow ? (int32_t)delta : (int64_t)delta;
        deltas[i] = (uint64_t)wrapped;
        least = KI_MIN(least, wrapped);
    }
    for (size_t i = count; i < BLOCK; i++)
        deltas[i] = (uint64_t)least;
    uint8_t *widths = ki_put_varint(out, ki_zigzag(least));
    out = widths + MINIBLOCKS;
    for (uint64_t *mini = deltas; mini < deltas + BLOCK; mini += MINIBLOCK) {
        uint64_t all = 0;
        for (size_t i = 0; i < MINIBLOCK; i++)
            all |= mini[i] -= (uint64_t)least;
        *widths++ = (uint8_t)ki_bit_width(all);
        if (all)
            out = pack(mini, ki_bit_width(all), out);
    }
    return out;
}

uint8_t *ki_delta_encode(const ki_value *values, size_t count, bool narrow, uint8_t *out) {
    out = ki_put_varint(ki_put_varint(ki_put_varint(out, BLOCK), MINIBLOCKS), count);
    out = ki_put_varint(out, count ? ki_zigzag(values[0].integer) : 0);
    for (size_t at = 0; at + 1 < count; at += BLOCK)
        out = encode_block(values + at, KI_MIN(BLOCK, count - 1 - at), narrow, out);
    return out;
}
