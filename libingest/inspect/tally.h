/* The running figures of one column, in a slot for each group. */
#pragma once

#include "column/print.h"
#include "inspect/inspector.h"

typedef enum {
    KI_FIGURE_COUNT,
    KI_FIGURE_NULLS,
    KI_FIGURE_SUM,
    KI_FIGURE_MEAN,
    KI_FIGURE_MIN,
    KI_FIGURE_MAX,
    KI_FIGURES,
} ki_figure;

extern const char *const ki_figure_names[KI_FIGURES];

/* Start from {column, field}. */
typedef struct {
    size_t column;
    const ki_field *field;
    ki_buffer nulls;  /* uint64_t, and only as far as the last slot that has any */
    ki_buffer totals; /* unless it is text */
} ki_tally;

/* The most bytes that each slot takes. */
size_t ki_tally_slot_size(const ki_tally *tally);
/* `slots` has one for each row, and all are below `slot_count`. */
kingest_status ki_tally_add(ki_tally *tally, ki_hand *hand, const ki_row_group *rows,
                            const uint32_t *slots, size_t slot_count);
void ki_tally_prefetch(const ki_tally *tally, size_t slot);

/* Text has only the counts, and times have no sum or mean. */
bool ki_tally_has(const ki_tally *tally, ki_figure figure);
/* Prints such a figure of a slot that got `rows` rows, as a ki_printer does. With no value to go
 * by, that is nothing. */
char *ki_tally_print(const ki_tally *tally, size_t slot, uint64_t rows, ki_figure figure,
                     char *out);
/* Empties it. */
void ki_tally_free(ki_tally *tally);

/* Grows an array of counts to `count`, with zeros. NULL when memory runs out. */
uint64_t *ki_counts_up_to(ki_buffer *counts, size_t count);
