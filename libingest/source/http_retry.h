/* When to try a failed exchange again, and when to give up. */
#pragma once

#include "source/http.h"

/* Zero to begin with. */
typedef struct {
    int failures; /* since the last progress */
    bool under_way;
} ki_retry;

/* Call it when bytes have arrived: the count starts over, and there is now more to lose. */
static inline void ki_retry_progress(ki_retry *retry) {
    *retry = (ki_retry){.under_way = true};
}

/* `err` holds a failure. If that is transient and tries remain, waits and returns KINGEST_OK.
 * Otherwise returns the failure, with `label` before its message. */
kingest_status ki_http_retry(ki_http *http, ki_retry *retry, const char *label, kingest_error *err);
