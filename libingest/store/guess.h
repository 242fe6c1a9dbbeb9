/* Readers guess a Hive key's type from its folders' names, and each guesses differently. */
#pragma once

#include "column/type.h"

/* Whether some reader would make something else of this value, which is given as it is printed. */
bool ki_reader_misreads(ki_type type, const char *value);
