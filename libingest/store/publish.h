/* For the rest of store/. Callers publish through output.h. */
#pragma once

#include "store/output.h"

/* Forgets what was added, committed or not. */
void ki_pending_drop(ki_output *output);
