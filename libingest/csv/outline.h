/* What table a sample shows under its dialect, and how convincingly. */
#pragma once

#include "csv/sample.h"
#include "schema/facts.h"

typedef struct {
    size_t width;  /* the usual number of fields */
    size_t filled; /* the most that a record of that width fills */
    size_t top;    /* the first record below any titles */
    double score;  /* the higher the likelier; not above 0 if this is no table of several columns */
} ki_outline;

kingest_status ki_outline_find(ki_sample *sample, const ki_rules *rules, bool allow_titles,
                               ki_outline *out, kingest_error *err);

typedef enum {
    KI_TOP_IS_DATA,
    KI_TOP_IS_NAMES,
    KI_TOP_COUNTS,  /* it would fit as data, but counts from 0 or through years */
    KI_TOP_UNKNOWN, /* no column is typed, so nothing tells */
} ki_top_row;

ki_top_row ki_outline_top_row(ki_sample *sample, const ki_outline *outline, const ki_rules *rules);
/* Whether the first record is all words, and every other has its width. */
bool ki_outline_is_plain(ki_sample *sample, const ki_outline *outline, const ki_rules *rules);
