/* Values as text: plain integers, ISO dates and times, and the shortest floats that read back
 * exactly. A float always has a point or a signed exponent, unless it is inf, -inf or nan. */
#pragma once

#include "column/type.h"

/* Every printer may write this many bytes, whatever the length of its text. */
#define KI_LONGEST_VALUE 48

/* Returns the length, and puts a NUL after it. Not for text. */
size_t ki_print_value(ki_type type, ki_value value, char *out);

/* For whole columns: a printer returns the end, writes no NUL, and needs no other set-up. */
typedef char *ki_printer(ki_value value, char *out);
ki_printer *ki_printer_of(ki_type type);

/* For sums of integers. Returns the end. */
char *ki_print_wide(__int128 value, char *out);

/* The double that the float's shortest decimal reads as. Needs ki_decimal_prepare(). */
double ki_float32_as_printed(float value);
