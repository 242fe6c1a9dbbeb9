/* One column of one row group: what the footer says of it, and Parquet's names for things. */
#pragma once

#include "column/type.h"

enum { KI_DATA_PAGE = 0, KI_DICTIONARY_PAGE = 2 };

typedef enum {
    KI_PLAIN = 0,
    KI_RLE = 3,
    KI_DELTA = 5,
    KI_DELTA_LENGTH = 6,
    KI_RLE_DICTIONARY = 8,
} ki_encoding;

/* Longer text bounds are left out. */
#define KI_LONGEST_BOUND 64

typedef union {
    ki_value value;
    struct {
        uint8_t size;
        char data[KI_LONGEST_BOUND];
    } text;
} ki_bound;

/* Plain data, which is staged on disk as it is. */
typedef struct {
    uint64_t offset; /* in its file */
    uint64_t size;
    uint64_t uncompressed_size;
    uint64_t text_size;       /* of all its values, if they are text */
    uint32_t dictionary_size; /* of its first page, if that is one */
    uint32_t rows;
    uint32_t nulls;
    ki_type type; /* if all are null, the pages are the same for any type */
    ki_encoding encoding;
    bool bounded;
    ki_bound min;
    ki_bound max;
} ki_chunk;

/* Bytes for each PLAIN value of a type that is neither text nor bool. */
static inline size_t ki_plain_width(ki_type type) {
    return type == KI_INT64 || type == KI_FLOAT64 || type == KI_TIMESTAMP ? 8 : 4;
}

/* Writes that many bytes for each value, and returns the end. */
uint8_t *ki_plain_encode(ki_type type, const ki_value *values, size_t count, uint8_t *out);
void ki_plain_decode(ki_type type, const uint8_t *in, size_t count, ki_value *out);
