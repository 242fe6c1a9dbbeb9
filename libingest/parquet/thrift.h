/* Thrift's compact protocol, as far as Parquet's headers and footers need it. */
#pragma once

#include "base/text.h"

enum { KI_THRIFT_I32 = 5, KI_THRIFT_BINARY = 8, KI_THRIFT_STRUCT = 12 };

/* Start from {buffer}, inside the outermost struct. Fields come in rising order. */
typedef struct {
    ki_buffer *out;
    int last_field[8];
    int depth;
} ki_thrift;

void ki_thrift_bool(ki_thrift *t, int field, bool value);
void ki_thrift_i8(ki_thrift *t, int field, int value);
void ki_thrift_i32(ki_thrift *t, int field, int64_t value);
void ki_thrift_i64(ki_thrift *t, int field, int64_t value);
void ki_thrift_binary(ki_thrift *t, int field, ki_span value);
/* Its elements follow, each with 0 for its field. */
void ki_thrift_list(ki_thrift *t, int field, int element_type, size_t count);
void ki_thrift_begin(ki_thrift *t, int field);
void ki_thrift_end(ki_thrift *t);

/* Bytes being decoded. Reading past the end sets `failed` and gives zeros. */
typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool failed;
} ki_bytes;

/* Passes `count` bytes and returns where they were, or NULL. */
const uint8_t *ki_bytes_take(ki_bytes *in, size_t count);
uint64_t ki_bytes_varint(ki_bytes *in);

/* Reads a struct of integers and of such structs: fields[outer][inner], with 0 for an inner field
 * where the outer one is an integer. Fields are below KI_THRIFT_FIELDS. */
enum { KI_THRIFT_FIELDS = 9 };
void ki_thrift_read_header(ki_bytes *in, int64_t fields[KI_THRIFT_FIELDS][KI_THRIFT_FIELDS]);

/* Writes 10 bytes at most, and returns the end. */
static inline uint8_t *ki_put_varint(uint8_t *to, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

static inline uint64_t ki_zigzag(int64_t value) {
    return ((uint64_t)value << 1) ^ (0 - ((uint64_t)value >> 63));
}

static inline uint64_t ki_unzigzag(uint64_t value) {
    return (value >> 1) ^ (0 - (value & 1));
}
