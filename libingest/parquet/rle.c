#include "parquet/rle.h"

uint8_t *ki_rle_encode_run(uint32_t value, size_t count, unsigned width, uint8_t *out) {
    out = ki_put_varint(out, count << 1);
    memcpy(out, &value, sizeof value);
    return out + (width + 7) / 8;
}

/* Widths that divide a byte or are whole bytes get loops that vectorize. */
KI_INLINE uint8_t *pack_evenly(const uint32_t *restrict values, size_t count, unsigned width,
                               uint8_t *restrict out) {
    size_t per_byte = width < 8 ? 8 / width : 1, bytes = width < 8 ? 1 : width / 8;
    for (size_t i = 0; i < count / per_byte; i++) {
        uint32_t packed = 0;
        for (size_t k = 0; k < per_byte; k++)
            packed |= values[i * per_byte + k] << (k * width);
        uint16_t narrow = (uint16_t)packed;
        if (bytes == 1)
            out[i] = (uint8_t)packed;
        else
            memcpy(out + 2 * i, &narrow, 2);
    }
    return out + count * width / 8;
}

/* `count` is a multiple of 8. */
KI_INLINE uint8_t *pack(const uint32_t *values, size_t count, unsigned width, uint8_t *out) {
    switch (width) {
    case 1:
        return pack_evenly(values, count, 1, out);
    case 2:
        return pack_evenly(values, count, 2, out);
    case 4:
        return pack_evenly(values, count, 4, out);
    case 8:
        return pack_evenly(values, count, 8, out);
    case 16:
        return pack_evenly(values, count, 16, out);
    default:
        break;
    }
    ki_bit_writer writer = {.to = out};
    for (size_t i = 0; i < count; i++)
        ki_put_bits(&writer, values[i], width);
    return writer.to;
}

KI_INLINE uint8_t *put_literals(const uint32_t *values, size_t count, unsigned width,
                                uint8_t *out) {
    if (!count)
        return out;
    out = pack(values, count & ~(size_t)7, width, ki_put_varint(out, (count + 7) / 8 << 1 | 1));
    if (count % 8 == 0)
        return out;
    ki_bit_writer writer = {.to = out};
    for (size_t i = count & ~(size_t)7; i % 8 || i < count; i++)
        ki_put_bits(&writer, i < count ? values[i] : 0, width);
    return writer.to;
}

KI_INLINE bool all_equal(const uint32_t *values, size_t count, uint32_t value) {
    uint64_t different = 0, twice = value * (((uint64_t)1 << 32) + 1);
    for (size_t i = 0; i < count; i += 2)
        different |= ki_load64(values + i) ^ twice;
    return !different;
}

KI_INLINE uint8_t *encode(const uint32_t *values, size_t count, unsigned width, size_t least_run,
                          uint8_t *out) {
    size_t literals = 0;
    for (size_t at = 0; at + least_run <= count;) {
        uint32_t value = values[at];
        if (!all_equal(values + at, least_run, value)) {
            at += least_run;
            continue;
        }
        size_t end = at + least_run;
        while (end + 8 <= count && all_equal(values + end, 8, value))
            end += 8;
        while (end < count && values[end] == value)
            end++;
        out = put_literals(values + literals, at - literals, width, out);
        out = ki_rle_encode_run(value, end - at, width, out);
        literals = at = end;
    }
    return put_literals(values + literals, count - literals, width, out);
}

KI_VECTORIZED static uint8_t *encode_any(const uint32_t *values, size_t count, unsigned width,
                                         uint8_t *out) {
    /* zstd codes short runs of narrow values in fewer bits than a run's header takes. */
    return width > 8 ? encode(values, count, width, 8, out) : encode(values, count, width, 64, out);
}

uint8_t *ki_rle_encode(const uint32_t *values, size_t count, unsigned width, uint8_t *out) {
    return encode_any(values, count, width, out);
}

uint8_t *ki_rle_encode_bits(const uint8_t *bits, size_t count, uint8_t *out) {
    enum { LEAST_RUN_WORDS = 4 };
    size_t words = count / 64, literals = 0;
    for (size_t at = 0, end; at <= words; at = end) {
        uint64_t word = at < words ? ki_load64(bits + 8 * at) : 1;
        for (end = at + 1; end < words && word + 1 <= 1 && ki_load64(bits + 8 * end) == word;)
            end++;
        if (at < words && end - at < LEAST_RUN_WORDS)
            continue;
        size_t bytes = (at < words ? 8 * at : (count + 7) / 8) - 8 * literals;
        if (bytes)
            out = mempcpy(ki_put_varint(out, bytes << 1 | 1), bits + 8 * literals, bytes);
        if (at < words)
            out = ki_rle_encode_run(word & 1, 64 * (end - at), 1, out);
        literals = end;
    }
    return out;
}
