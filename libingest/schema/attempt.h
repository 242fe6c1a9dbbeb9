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
    bool long_reals;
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
    a->valid[row / 8] &= (uint8_t) ~(1U << (row % 8));
}

/* Reading gives false if the try must start again; storing, if memory runs out. */
bool ki_attempt_read_typed(ki_attempt *a);
bool ki_attempt_store_typed(ki_attempt *a, ki_arena *arena, ki_vector *out);
bool ki_attempt_read_text(ki_attempt *a);
bool ki_attempt_store_text(ki_attempt *a, ki_arena *arena, ki_vector *out);
