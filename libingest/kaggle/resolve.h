/* From what the user typed to an input. */
#pragma once

#include "source/walk.h"

/* `spec` is a path, a glob, "-", a URL or a Kaggle name. `files` holds the -f globs, which let a
 * Kaggle source without ranges ask for one file alone. `watch` outlives the input. */
/* `links` is as for ki_kaggle_download(). */
kingest_status ki_resolve(const char *spec, kingest_source_kind kind, kingest_strings files,
                          const char *links, ki_watch *watch, ki_input *out, kingest_error *err);
