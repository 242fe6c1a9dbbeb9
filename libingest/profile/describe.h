/* From a profile to the figures that the report shows. */
#pragma once

#include "kingest/report.h"
#include "profile/profile.h"

/* Sets the figures that apply, in a column that has `utc` and no figures yet. False when memory
 * runs out. */
bool ki_describe(const ki_profile *profile, ki_profiler *profiler, uint64_t rows,
                 kingest_column *out);
