#pragma once

#include "base/text.h"

typedef enum {
    KI_STRING,
    KI_CATEGORY,
    KI_BOOL,
    KI_INT8,
    KI_INT16,
    KI_INT32,
    KI_INT64,
    KI_FLOAT32,
    KI_FLOAT64,
    KI_DATE,      /* days since 1970 */
    KI_TIMESTAMP, /* microseconds since 1970 */
    KI_TYPE_COUNT,
} ki_type;

/* Floats of both widths are `real`; every other type but text is `integer`. */
typedef union {
    int64_t integer;
    double real;
    uint64_t bits;
} ki_value;

static inline bool ki_type_is_text(ki_type type) {
    return type <= KI_CATEGORY;
}

static inline bool ki_type_is_integer(ki_type type) {
    return type >= KI_INT8 && type <= KI_INT64;
}

static inline bool ki_type_is_float(ki_type type) {
    return type == KI_FLOAT32 || type == KI_FLOAT64;
}

static inline bool ki_type_is_time(ki_type type) {
    return type == KI_DATE || type == KI_TIMESTAMP;
}

static inline bool ki_value_less(ki_type type, ki_value a, ki_value b) {
    return ki_type_is_float(type) ? a.real < b.real : a.integer < b.integer;
}

/* The largest value of an integer type. */
static inline int64_t ki_type_max(ki_type type) {
    return INT64_MAX >> (64 - (8 << (type - KI_INT8)));
}

const char *ki_type_name(ki_type type);
/* Takes our names and those of pandas, in any case. */
bool ki_type_parse(ki_span name, ki_type *out);

#define KI_TYPE_NAMES                                                                              \
    "bool, int8, int16, int32, int64, float32, float64, date, timestamp, string or category"
