#include "parquet/unpack.h"

#include "parquet/delta.h"

enum { MINIBLOCK = KI_DELTA_BLOCK / KI_MINIBLOCKS };

typedef uint32_t eight_values __attribute__((vector_size(32)));

static bool has_run(ki_rle_reader *r) {
    if (r->done == r->length) {
        uint64_t header = ki_bytes_varint(&r->in), length = header >> 1;
        r->packed = header & 1;
        r->in.failed |= length == 0 || length > UINT32_MAX;
        r->data = ki_bytes_take(&r->in, r->packed ? length * r->width : (r->width + 7) / 8);
        r->length = r->packed ? 8 * length : length;
        r->done = 0;
    }
    return !r->in.failed;
}

KI_INLINE void unpack(const uint8_t *restrict data, size_t first, size_t count, unsigned width,
                      uint32_t *restrict out) {
    if (width <= 4) {
        eight_values shifts = (eight_values){0, 1, 2, 3, 4, 5, 6, 7} * width;
        for (size_t i = 0, bit = first * width; i < count; i += 8, bit += 8 * width) {
            uint32_t word = (uint32_t)(ki_load64(data + bit / 8) >> bit % 8);
            eight_values values = ((eight_values){0} + word) >> shifts & ((1U << width) - 1);
            memcpy(out + i, &values, sizeof values);
        }
    } else if (width == 8) {
        for (size_t i = 0; i < count; i++)
            out[i] = data[first + i];
    } else if (width == 16) {
        for (size_t i = 0; i < count; i++)
            out[i] = data[2 * (first + i)] | (uint32_t)data[2 * (first + i) + 1] << 8;
    } else {
        for (size_t i = 0; i < count; i++)
            out[i] = (uint32_t)ki_get_bits(data, first + i, width);
    }
}

KI_VECTORIZED static uint32_t read_runs(ki_rle_reader *r, size_t count, uint32_t *out) {
    for (size_t at = 0, taken; at < count; at += taken, r->done += taken) {
        if (!has_run(r))
            return 0;
        taken = KI_MIN(count - at, r->length - r->done);
        if (r->packed)
            unpack(r->data, r->done, taken, r->width, out + at);
        else
            for (size_t i = 0, value = ki_get_bits(r->data, 0, r->width); i < taken; i++)
                out[at + i] = (uint32_t)value;
    }
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = KI_MAX(greatest, out[i]);
    return greatest;
}

uint32_t ki_rle_read(ki_rle_reader *reader, size_t count, uint32_t *out) {
    return read_runs(reader, count, out);
}

bool ki_rle_pass(ki_rle_reader *reader, size_t count, uint32_t value) {
    bool passes = has_run(reader) && !reader->packed && count <= reader->length - reader->done &&
                  ki_get_bits(reader->data, 0, reader->width) == value;
    reader->done += passes ? count : 0;
    return passes;
}

ki_delta_reader ki_delta_start(ki_bytes in, bool narrow) {
    uint64_t header[4];
    for (size_t i = 0; i < KI_COUNT(header); i++)
        header[i] = ki_bytes_varint(&in);
    in.failed |= header[0] != KI_DELTA_BLOCK || header[1] != KI_MINIBLOCKS;
    return (ki_delta_reader){in, header[2], .narrow = narrow, .value = ki_unzigzag(header[3])};
}

/* `place` counts the differences read so far. Returns the width of the next, if not failed. */
static unsigned find_miniblock(ki_delta_reader *r, size_t place) {
    if (place % KI_DELTA_BLOCK == 0) {
        r->least = ki_unzigzag(ki_bytes_varint(&r->in));
        r->widths = ki_bytes_take(&r->in, KI_MINIBLOCKS);
    }
    unsigned width = r->in.failed ? 0 : r->widths[place / MINIBLOCK % KI_MINIBLOCKS];
    r->in.failed |= width > 64;
    if (place % MINIBLOCK == 0)
        r->packed = ki_bytes_take(&r->in, (size_t)width * MINIBLOCK / 8);
    return width;
}

KI_VECTORIZED static void read_deltas(ki_delta_reader *r, size_t count, ki_value *restrict out) {
    uint64_t value = r->value;
    size_t at = count && !r->done; /* the first value is in the header */
    if (at)
        out[0].bits = value;
    for (size_t taken; at < count; at += taken) {
        size_t place = r->done + at - 1, first = place % MINIBLOCK;
        unsigned width = find_miniblock(r, place);
        if (r->in.failed)
            return;
        taken = KI_MIN(count - at, MINIBLOCK - first);
        for (size_t i = 0; i < taken; i++)
            out[at + i].bits = value += r->least + ki_get_bits(r->packed, first + i, width);
    }
    for (size_t i = 0; r->narrow && i < count; i++)
        out[i].integer = (int32_t)out[i].bits;
    r->value = value;
    r->done += count;
}

void ki_delta_read(ki_delta_reader *reader, size_t count, ki_value *out) {
    reader->in.failed |= count > reader->count - reader->done;
    read_deltas(reader, count, out);
}
