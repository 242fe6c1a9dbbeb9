/* The end of a Parquet file. */
#pragma once

#include "parquet/chunk.h"

#define KI_PARQUET_MAGIC "PAR1"
#define KI_PARQUET_MAGIC_SIZE 4

/* Parquet's numbers for a type; -1 where it has none. */
typedef struct {
    int physical;
    int converted;
    int logical;
} ki_parquet_type;

extern const ki_parquet_type ki_parquet_types[KI_TYPE_COUNT];

typedef struct {
    const char *name;
    ki_type type;
    bool utc;
    bool has_nulls; /* anywhere in the table */
} ki_field;

/* Start from {fields, count}. */
typedef struct {
    const ki_field *fields;
    size_t field_count;
    ki_buffer own_hint; /* for the key "kingest" of this file, if it is not empty */
    ki_buffer groups;
    size_t group_count;
    uint64_t rows;
} ki_footer;

/* One chunk for each field, placed one after the other in the file. */
void ki_footer_add_group(ki_footer *footer, const ki_chunk *chunks);
/* Appends the footer to `out`, and starts on that of the next file. Before it, where no other
 * reader looks, go two words: a CRC-32 of the second and the footer, since Parquet has none, and
 * the size of the footer's row groups, so that our reader can skip them. */
void ki_footer_finish(ki_footer *footer, ki_buffer *out);
void ki_footer_free(ki_footer *footer);
