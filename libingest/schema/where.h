/* One --where: a test that each cell of a column takes alone. */
#pragma once

#include "base/set.h"
#include "column/vector.h"
#include "schema/meaning.h"

/* The comparisons are made of the orders that pass them. */
typedef enum {
    KI_BELOW = 1,
    KI_LEVEL = 2,
    KI_ABOVE = 4,
    KI_IN = 8,
    KI_NOT_IN = 16,
    KI_IS_NULL = 32,
    KI_NOT_NULL = 64,
} ki_operator;

typedef struct {
    const char *text; /* borrowed */
    char *column;
    unsigned operation; /* ki_operator */
    ki_meaning bound;   /* of a comparison */
    ki_set values;      /* their text, and their meanings' keys */
    bool has_meanings;
    uint64_t digest; /* of its text and all its values */
} ki_where;

/* `rules` has the run's --decimal and --date-format. Needs ki_decimal_prepare(). Call
 * ki_where_free() whatever the result. */
kingest_status ki_where_parse(const char *text, const ki_rules *rules, ki_where *out,
                              kingest_error *err);
void ki_where_free(ki_where *where);

typedef enum {
    KI_FAILS,
    KI_PASSES,
    KI_UNCOMPARED, /* it fails, for it is not the number or the date that the bound is */
    KI_IN_DOUBT,   /* it passes under one of its two meanings */
} ki_outcome;

/* A cell that --null names is empty. */
ki_outcome ki_where_test(const ki_where *where, ki_span cell, const ki_rules *rules,
                         bool among_commas);
