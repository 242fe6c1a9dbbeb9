/* Readers guess a Hive key's type from its folders' names, and each guesses differently. Both
 * functions take a value as it is printed. */
#pragma once

#include "column/type.h"

#define KI_HIVE_NULL "__HIVE_DEFAULT_PARTITION__"

/* Whether some reader would make something else of this value. */
bool ki_reader_misreads(ki_type type, const char *value);
/* Whether some reader might fail on it, as Polars does on 12:30 or on a number of 40 digits. */
bool ki_reader_stumbles(ki_type type, const char *value);
