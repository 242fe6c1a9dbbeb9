/* One try at a batch's cells under one reading, for convert.c. It ends early when a cell's facts
 * change the reading; facts only accumulate, so the tries are few. */
#pragma once

#include "schema/convert.h"

typedef struct {
    ki_converter *converter;
    const ki_conversion *job;
    ki_cells cells;
    ki_reading reading;
    ki_evidence evidence;
    uint8_t *valid;
    size_t count;
    const uint32_t *rows; /* of the cells, once nulls have been taken out of them; else NULL */
    bool long_cells;      /* too long for the lanes of short numbers */
    bool remembers;       /* the converter's `judged` are of this try */
} ki_attempt;

/* Adds a cell's facts. False if they change the reading. */
static inline bool ki_attempt_learn(ki_attempt *a, ki_facts facts) {
    if (!(facts & ~a->evidence.facts))
        return true;
    a->evidence.facts |= facts;
    ki_reading now = ki_decide_wide(a->evidence.facts, a->job->rules, a->job->among_commas);
    return now.type == a->reading.type && now.decimal_comma == a->reading.decimal_comma &&
           now.month_first == a->reading.month_first && now.by_format == a->reading.by_format &&
           now.utc == a->reading.utc;
}

static inline void ki_attempt_mark_null(ki_attempt *a, size_t row) {
    row = a->rows ? a->rows[row] : row;
    a->valid[row / 8] &= (uint8_t) ~(1U << (row % 8));
}

/* Where nulls are many, taking them out first costs less than the branches that they upset. With
 * `tokens`, that includes NA and its commonest likes. */
void ki_attempt_take_out_nulls(ki_attempt *a, bool tokens);

typedef enum { KI_STORED, KI_NO_VALUE, KI_OVERTURNED } ki_cell_outcome;

/* Reads a cell in any spelling. */
ki_cell_outcome ki_attempt_read_cell(ki_attempt *a, ki_span cell, ki_value *value);

/* Whether no later number can change which mark is the decimal one. Under a type that the user set,
 * 12,5 stays a misfit where it may be a list, whatever the other cells show. */
static inline bool ki_mark_is_settled(const ki_attempt *a) {
    const ki_rules *rules = a->job->rules;
    ki_facts facts = a->evidence.facts;
    bool may_be_list = rules->set && !rules->semicolons && !rules->decimal;
    return (facts & KI_HAS_FRACTION) &&
           (ki_all(facts, KI_NOT_COMMA) || (ki_all(facts, KI_NOT_POINT) && !may_be_list));
}

/* Reading gives false if the try must start again; storing, if memory runs out. */
bool ki_attempt_read_typed(ki_attempt *a);
bool ki_attempt_store_typed(ki_attempt *a, ki_arena *arena, ki_vector *out);
bool ki_attempt_read_text(ki_attempt *a);
bool ki_attempt_store_text(ki_attempt *a, ki_arena *arena, ki_vector *out);
