/* Values as text: plain integers, ISO dates and times, and floats that read back exactly. */
#pragma once

#include "column/type.h"

#define KI_LONGEST_VALUE 40

/* Writes at most KI_LONGEST_VALUE bytes, a NUL included, and returns the length. Not for text. */
size_t ki_print_value(ki_type type, ki_value value, char *out);
