/* The two ways in which a fetch puts an input on disk. */
#pragma once

#include "kingest/kaggle.h"
#include "source/walk.h"
#include "store/extract.h"

typedef struct {
    const kingest_fetch_options *options;
    ki_watch watch;
    ki_extractor *extractor;
    ki_input input;
    const char *alone; /* the file that Kaggle gave by itself, or NULL */
} ki_fetch;

/* The blob as it is, continuing what an interrupted run left. */
kingest_status ki_fetch_whole(ki_fetch *fetch, kingest_error *err);
/* The members that the options pick. */
kingest_status ki_fetch_members(ki_fetch *fetch, kingest_error *err);

static inline void ki_fetch_tell(const ki_fetch *fetch, kingest_fetched file) {
    if (fetch->options->fetched)
        fetch->options->fetched(fetch->options->user, &file);
}
