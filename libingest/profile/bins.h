/* Where a histogram's bins start. */
#pragma once

#include "column/type.h"

#define KI_MOST_BINS 24

/* Fills `starts` for bins of one width that cover `min` to `max`, which are finite, and returns how
 * many there are. */
size_t ki_choose_bins(ki_type type, ki_value min, ki_value max, ki_value *starts);
