/* The end of a Parquet file. */
#pragma once

#include "parquet/chunk.h"

#define KI_PARQUET_MAGIC "PAR1"
#define KI_PARQUET_MAGIC_SIZE 4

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
    ki_buffer groups;
    size_t group_count;
    uint64_t rows;
} ki_footer;

/* One chunk for each field, placed one after the other in the file. */
void ki_footer_add_group(ki_footer *footer, const ki_chunk *chunks);
/* Appends the footer to `out`, and starts on that of the next file. */
void ki_footer_finish(ki_footer *footer, ki_buffer *out);
void ki_footer_free(ki_footer *footer);
