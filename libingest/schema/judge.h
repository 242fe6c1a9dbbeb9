/* The rules for one cell, in every spelling. */
#pragma once

#include "schema/facts.h"

/* Null in any column. */
static inline bool ki_is_null(ki_span cell) {
    return cell.size == 0 || (cell.size == 2 && cell.data[0] == '\\' && cell.data[1] == 'N');
}

/* NA and its like, and blanks: null only where the column is otherwise typed. `cell` is trimmed. */
bool ki_is_null_like(ki_span cell);
static inline bool ki_is_token(ki_span cell, ki_span token) {
    ki_span trimmed = ki_span_trim(cell);
    /* A size or a last byte that differs spares the rest, with one well predicted branch. */
    if (trimmed.size == cell.size && token.size && cell.size &&
        ((cell.size ^ token.size) |
         (size_t)(cell.data[cell.size - 1] ^ token.data[token.size - 1])))
        return false;
    return ki_span_equal(cell, token) || ki_span_equal(trimmed, token);
}

/* Whether --null names it. */
bool ki_is_named_null(ki_span cell, const ki_rules *rules);

/* The facts of a trimmed cell that is not null-like. If `reading` fits it, and is not NULL, *value
 * gets what it then means. */
ki_facts ki_judge(ki_span cell, const ki_rules *rules, const ki_reading *reading, ki_value *value);

/* The facts of any cell: none for a null. */
ki_facts ki_judge_any(ki_span cell, const ki_rules *rules);
