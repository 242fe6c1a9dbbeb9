/* The distinct values of a run of vectors, and each value's index among them. */
#pragma once

#include "column/vector.h"

/* Zero is ready; one dictionary serves many chunks in turn. */
typedef struct {
    ki_buffer entries; /* ki_value, or ki_span into `text` */
    ki_buffer text;
    ki_buffer indices; /* uint32_t, one for each value that is not null */
    ki_buffer table;
    ki_buffer scratch;
    size_t count;
} ki_dictionary;

/* The vectors that make one column of a row group, all of one type. */
typedef struct {
    const ki_vector *vectors;
    size_t vector_count;
    ki_type type;
    size_t rows;
    size_t count; /* not null */
    ki_value min; /* unless text */
    ki_value max;
} ki_column;

ki_column ki_column_of(const ki_vector *vectors, size_t vector_count, ki_type type);

/* Gives up, with *built false, as soon as more than `most_entries` look likely. */
kingest_status ki_dictionary_build(ki_dictionary *dictionary, const ki_column *column,
                                   size_t most_entries, bool *built, kingest_error *err);
void ki_dictionary_free(ki_dictionary *dictionary);
