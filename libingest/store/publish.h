/* For the rest of store/. Callers publish through output.h. */
#pragma once

#include "store/output.h"

/* Begins the name of all in staging that is to be published. */
#define KI_READY "new-"

/* Forgets what was added, committed or not. */
void ki_pending_drop(ki_output *output);
