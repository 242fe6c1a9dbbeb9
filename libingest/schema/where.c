#include "schema/where.h"

#include "schema/judge.h"

static bool is_among(const ki_where *where, ki_meaning meaning) {
    char room[KI_LONGEST_VALUE];
    return ki_set_find(&where->values, ki_meaning_key(meaning, room)) != KI_NOT_IN_SET;
}

/* A long double holds both kinds of number exactly. */
static long double magnitude(ki_meaning meaning) {
    return meaning.type == KI_FLOAT64 ? meaning.value.real : (long double)meaning.value.integer;
}

static ki_outcome compare(const ki_where *where, ki_meaning meaning) {
    if (meaning.type == KI_BOOL ||
        (meaning.type == KI_TIMESTAMP) != (where->bound.type == KI_TIMESTAMP))
        return KI_UNCOMPARED;
    long double cell = magnitude(meaning), bound = magnitude(where->bound);
    unsigned order = cell < bound ? KI_BELOW : cell > bound ? KI_ABOVE : KI_LEVEL;
    return where->operation & order ? KI_PASSES : KI_FAILS;
}

static ki_outcome by_membership(const ki_where *where, bool among) {
    return among == (where->operation == KI_IN) ? KI_PASSES : KI_FAILS;
}

ki_outcome ki_where_test(const ki_where *where, ki_span cell, const ki_rules *rules,
                         bool among_commas) {
    if (ki_is_null(cell) || where->operation >= KI_IS_NULL)
        return where->operation == (ki_is_null(cell) ? KI_IS_NULL : KI_NOT_NULL) ? KI_PASSES
                                                                                 : KI_FAILS;
    bool listed = where->operation >= KI_IN;
    bool among = listed && ki_set_find(&where->values, cell) != KI_NOT_IN_SET;
    if (among || (listed && !where->has_meanings))
        return by_membership(where, among);
    ki_meanings meanings = ki_cell_meanings(cell, rules, among_commas);
    ki_outcome outcome = listed                                ? by_membership(where, false)
                         : ki_is_null_like(ki_span_trim(cell)) ? KI_FAILS
                                                               : KI_UNCOMPARED;
    for (size_t i = 0; i < meanings.count; i++) {
        ki_outcome own = listed ? by_membership(where, is_among(where, meanings.items[i]))
                                : compare(where, meanings.items[i]);
        outcome = i && own != outcome ? KI_IN_DOUBT : own;
    }
    return outcome;
}
