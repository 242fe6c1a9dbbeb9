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

/* Start from {bytes}, inside the outermost struct. Ask for fields in rising order; those between
 * are skipped. Field 0 is a list's next element. A field of another type fails the bytes. */
typedef struct {
    ki_bytes in;
    int last_field[8];
    int depth;
} ki_thrift_reader;

/* For a field that is absent, these give false, -1, no bytes and 0. */
bool ki_thrift_get_bool(ki_thrift_reader *r, int field);
int64_t ki_thrift_get_i32(ki_thrift_reader *r, int field);
int64_t ki_thrift_get_i64(ki_thrift_reader *r, int field);
ki_span ki_thrift_get_binary(ki_thrift_reader *r, int field);
/* Never more elements than there are bytes left. Read them all before the next field. */
size_t ki_thrift_get_list(ki_thrift_reader *r, int field);
/* Unless the bytes have failed, leave only a struct that was there to enter. */
bool ki_thrift_enter(ki_thrift_reader *r, int field);
void ki_thrift_leave(ki_thrift_reader *r);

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
