/* What is known of one column's values, in bounded memory. It comes out the same however the rows
 * are cut into chunks, and in whatever order those are added. */
#pragma once

#include <stdio.h>

#include "column/dictionary.h"
#include "profile/entries.h"
#include "profile/sums.h"

#define KI_FIRST_ROWS 5

/* The part that is plain data. */
typedef struct {
    uint64_t count; /* of values; nothing below holds without any */
    ki_type type;   /* int64 for all integers, and string for all text */
    bool spoiled;   /* by values of types that do not go together */
    unsigned level; /* of the sample's draw */
    ki_value min;
    ki_value max;
    ki_label first_text;
    ki_label last_text;
    uint64_t min_length; /* in characters, like the next two */
    uint64_t max_length;
    uint64_t total_length;
    uint64_t text_size;
} ki_profile_figures;

/* Start from {.columns}. Each value is counted in the tally until there are too many distinct ones;
 * then the sums and the sketch take its place. */
typedef struct {
    size_t columns; /* in the table, among which the memory is shared */
    ki_profile_figures figures;
    ki_entries tally;
    ki_buffer sums; /* a ki_sums, or nothing */
    ki_buffer sketch;
    ki_entries sample; /* with their tickets */
    ki_entries first;  /* with their rows */
} ki_profile;

/* What a thread keeps from one call to the next. Zero is ready. */
typedef struct {
    ki_adder adder;
    ki_buffer scratch;
} ki_profiler;

/* All that return a bool return false when memory runs out. */

/* `dictionary` holds the column, or is NULL. */
bool ki_profile_add(ki_profile *profile, ki_profiler *profiler, const ki_column *column,
                    const ki_dictionary *dictionary, uint64_t first_row);
/* Adds one text for every row. KI_SLACK bytes from its start can be read. */
bool ki_profile_add_constant(ki_profile *profile, ki_profiler *profiler, ki_span text,
                             uint64_t rows);
/* Uses up `more`, whose rows start at `first_row`. */
bool ki_profile_merge(ki_profile *profile, ki_profiler *profiler, ki_profile *more,
                      uint64_t first_row);
/* Whether the values so far are those of a column of this type, once integers are made floats. */
bool ki_profile_become(ki_profile *profile, ki_type type);
/* Makes it as it started. */
void ki_profile_clear(ki_profile *profile);
void ki_profiler_free(ki_profiler *profiler);

/* On failure, errno tells why. */
bool ki_profile_write(ki_profile *profile, FILE *file);
bool ki_profile_read(ki_profile *profile, FILE *file);
