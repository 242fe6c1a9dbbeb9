/* Every spelling of a number. column/quick.h reads the usual ones faster. */
#pragma once

#include "column/type.h"

typedef struct {
    ki_span mantissa; /* as written, without sign or exponent */
    uint64_t digits;  /* the first 19 that count */
    int64_t exponent; /* the value is about digits * 10^exponent */
    bool truncated;   /* a later digit is not 0 */
    bool negative;
    bool plus;
    bool leading_zero;
    bool grouped; /* 1,088 */
    bool has_mark;
    bool has_exponent;
    bool signed_exponent;
    bool infinite;
} ki_number;

/* `mark` is the decimal mark, '.' or ','; the other one, or a no-break space, may separate
 * thousands. */
bool ki_number_parse(ki_span text, char mark, ki_number *out);

/* False unless the value is whole and within int64. */
bool ki_number_to_integer(const ki_number *number, int64_t *out);
/* The nearest float32 or float64; false on overflow. Needs ki_decimal_prepare(). */
bool ki_number_to_real(const ki_number *number, ki_type type, double *out);

/* Rounding to a double and then to a float goes wrong only where the double lies midway. */
static inline bool ki_is_between_floats(ki_value value) {
    return (value.bits & 0x1FFFFFFF) == 0x10000000;
}
