/* One signed URL for all the tasks of a job, so that they do not each call Kaggle's API. */
#pragma once

#include "base/watch.h"
#include "source/http_transfer.h"

typedef struct {
    const char *folder; /* NULL to share nothing */
    ki_watch *watch;
    uint32_t last; /* the CRC of the URL that was last given, which has expired if asked again */
} ki_link;

/* Gives the shared URL, or else calls `ask` and shares its answer. */
kingest_status ki_link_locate(ki_link *link, ki_remote *remote,
                              kingest_status (*ask)(ki_remote *, char **, kingest_error *),
                              char **url, kingest_error *err);
