/* What the cells of a column show about its type. Facts only accumulate, by OR, so neither the
 * order of the cells nor how they are split among threads and members can change the outcome. */
#pragma once

#include "column/type.h"

typedef uint32_t ki_facts;
enum {
    /* Readings that some cell rules out. */
    KI_NOT_BOOL = 1 << 0,
    KI_NOT_POINT_INTEGER = 1 << 1, /* where 1,250.5 is a number */
    KI_NOT_POINT_FLOAT = 1 << 2,
    KI_NOT_COMMA_INTEGER = 1 << 3, /* where 1.250,5 is */
    KI_NOT_COMMA_FLOAT = 1 << 4,
    KI_NOT_DAY_FIRST = 1 << 5,
    KI_NOT_MONTH_FIRST = 1 << 6,
    KI_NOT_FORMAT = 1 << 7, /* --date-format */

    /* What some cell has. */
    KI_HAS_VALUE = 1 << 8,
    KI_HAS_ODD = 1 << 9,       /* a cell that no reading fits; it adds no other fact */
    KI_HAS_FRACTION = 1 << 10, /* or a signed exponent */
    KI_HAS_BARE_EXPONENT = 1 << 11,
    KI_HAS_POINT = 1 << 12,
    KI_HAS_COMMA = 1 << 13,
    KI_HAS_SURE_COMMA = 1 << 14, /* a decimal comma that is no list */
    KI_HAS_HUGE = 1 << 15,       /* an integer that a double may not hold */
    KI_HAS_EITHER_ORDER = 1 << 16,
    KI_HAS_TIME = 1 << 17,
    KI_HAS_ZONE = 1 << 18,
    KI_HAS_NO_ZONE = 1 << 19,
    KI_HAS_VAST = 1 << 20, /* a number past float32; known under --float32 alone */

    /* Narrow types that would change some value; known under --compact alone. They hold for a
     * decimal point, and the four bits after them for a comma. */
    KI_NOT_INT8 = 1 << 21,
    KI_NOT_INT16 = 1 << 22,
    KI_NOT_INT32 = 1 << 23,
    KI_NOT_SINGLE = 1 << 24,
    KI_WIDTHS = KI_NOT_INT8 | KI_NOT_INT16 | KI_NOT_INT32 | KI_NOT_SINGLE,
    KI_COMMA_WIDTHS = 4,
    KI_TEXT_ELSEWHERE = 1 << 29, /* text only because another table has text in it */
    KI_TEXT_BY_FILL = 1 << 30,   /* or because of its --fill */

    KI_NOT_POINT = KI_NOT_POINT_INTEGER | KI_NOT_POINT_FLOAT,
    KI_NOT_COMMA = KI_NOT_COMMA_INTEGER | KI_NOT_COMMA_FLOAT,
    KI_NOT_INTEGER = KI_NOT_POINT_INTEGER | KI_NOT_COMMA_INTEGER,
    KI_NOT_FLOAT = KI_NOT_POINT_FLOAT | KI_NOT_COMMA_FLOAT,
    KI_NOT_NUMBER = KI_NOT_POINT | KI_NOT_COMMA,
    KI_NOT_DATE = KI_NOT_DAY_FIRST | KI_NOT_MONTH_FIRST | KI_NOT_FORMAT,
    KI_NOT_TYPED = KI_NOT_BOOL | KI_NOT_NUMBER | KI_NOT_DATE,
};

static inline bool ki_all(ki_facts facts, ki_facts wanted) {
    return (facts & wanted) == wanted;
}

/* Whether a double may not hold the integer. */
static inline bool ki_is_huge(int64_t integer) {
    return integer > INT64_C(1) << 53 || integer < -(INT64_C(1) << 53);
}

/* Whether no later cell can make the column anything but text. */
static inline bool ki_surely_text(ki_facts facts) {
    return (facts & KI_HAS_ODD) || ki_all(facts, KI_NOT_TYPED) ||
           ki_all(facts, KI_HAS_ZONE | KI_HAS_NO_ZONE);
}

/* What the user and the dialect say about one column. Strings are borrowed. */
typedef struct {
    ki_type type;
    bool set;     /* `type` is binding */
    bool drafted; /* `type` is a starting point */
    bool trim;
    bool semicolons;
    bool compact;
    bool float32;
    bool fill_is_named; /* for this column, and not by a glob */
    char decimal;       /* '.', ',' or 0 */
    const char *date_format;
    const char *fill;
    kingest_strings nulls;
} ki_rules;

static inline bool ki_can_misfit(const ki_rules *rules) {
    return rules->set && !ki_type_is_text(rules->type);
}

/* Why a column is text, where that deserves a word. */
typedef enum {
    KI_NO_DOUBT,
    KI_DOUBT_EMPTY,
    KI_DOUBT_DECIMAL,
    KI_DOUBT_ORDER,
    KI_MIXED_DECIMALS,
    KI_MIXED_ORDERS,
    KI_MIXED_ZONES,
    KI_MIXED_HUGE,
    KI_MIXED_KINDS,
    KI_DOUBT_CODES,
} ki_doubt;

/* A type, and how its cells are spelled. */
typedef struct {
    ki_type type;
    ki_doubt doubt;
    bool decimal_comma;
    bool month_first;
    bool by_format;
    bool utc;
} ki_reading;

/* The facts before the first cell. */
ki_facts ki_first_facts(const ki_rules *rules);

/* Those that make a column at least as wide as `type`. */
ki_facts ki_facts_of_type(ki_type type);

/* The first reading that fits all the facts. `among_commas` says that other columns have, or may
 * have, decimal commas, which puts 1.250 in doubt. */
ki_reading ki_decide(ki_facts facts, const ki_rules *rules, bool among_commas);
/* The same, before --compact narrows it: the type that cells are parsed as. */
ki_reading ki_decide_wide(ki_facts facts, const ki_rules *rules, bool among_commas);

typedef struct {
    const char *cause;
    const char *remedy;
} ki_advice;

ki_advice ki_advise(ki_doubt doubt);
