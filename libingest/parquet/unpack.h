/* Reads what parquet/rle.h and parquet/delta.h wrote, any number of values at a time. Damage fails
 * the bytes. KI_SLACK bytes past the input may be read, and as many past the output written. */
#pragma once

#include "base/cpu.h"
#include "column/type.h"
#include "parquet/thrift.h"

/* Value `index` of those packed at `width` bits, least significant bit first. */
KI_INLINE uint64_t ki_get_bits(const uint8_t *packed, size_t index, unsigned width) {
    size_t bit = index * width;
    if (KI_LIKELY(width <= 56))
        return ki_load64(packed + bit / 8) >> bit % 8 & (((uint64_t)1 << width) - 1);
    unsigned __int128 window;
    memcpy(&window, packed + bit / 8, sizeof window);
    return (uint64_t)(window >> bit % 8) & ~(uint64_t)0 >> (64 - width);
}

/* Start from {bytes, width}; the width is at most 32. */
typedef struct {
    ki_bytes in;
    unsigned width;
    bool packed; /* the run in hand; else it repeats one value */
    const uint8_t *data;
    size_t length;
    size_t done;
} ki_rle_reader;

/* Returns the greatest of the values. */
uint32_t ki_rle_read(ki_rle_reader *reader, size_t count, uint32_t *out);
/* If one run gives `value` to the next `count`, passes them. */
bool ki_rle_pass(ki_rle_reader *reader, size_t count, uint32_t value);

typedef struct {
    ki_bytes in;
    size_t count; /* that the header announces */
    size_t done;
    bool narrow;
    uint64_t value;
    uint64_t least;        /* difference in the block in hand */
    const uint8_t *widths; /* of its miniblocks */
    const uint8_t *packed;
} ki_delta_reader;

ki_delta_reader ki_delta_start(ki_bytes in, bool narrow);
void ki_delta_read(ki_delta_reader *reader, size_t count, ki_value *out);
