/* The -f globs of a run: which members they pick, and what was probably meant by one that picks
 * none. */
#pragma once

#include "base/error.h"

typedef struct ki_wish ki_wish;

/* Zero but for `globs` to begin with. */
typedef struct {
    kingest_strings globs; /* borrowed */
    ki_wish *wishes;
} ki_wanted;

/* Sets *picked if there are no globs, or one names the member. */
kingest_status ki_wanted_offer(ki_wanted *wanted, const char *path, bool *picked,
                               kingest_error *err);
/* KINGEST_EUSAGE, with the nearest names, if a glob has named none of the members offered. */
kingest_status ki_wanted_check(const ki_wanted *wanted, kingest_error *err);
void ki_wanted_free(ki_wanted *wanted);
