#include "source/http_retry.h"

#include <inttypes.h>

#include "base/buffer.h"

#define FIRST_WAIT_SECONDS 0.25 /* doubles with each failure */
#define LONGEST_RETRY_AFTER 120
#define RETRIES_AT_START 5
#define RETRIES_UNDER_WAY 8

static double seconds_to_wait(const ki_retry *retry, const ki_answer *answer) {
    bool connection_broke = retry->under_way && answer->status < 400;
    if (connection_broke && retry->failures == 0)
        return 0;
    return KI_MAX(FIRST_WAIT_SECONDS * (1 << retry->failures), (double)answer->retry_after);
}

kingest_status ki_http_retry(ki_http *http, ki_retry *retry, const char *label,
                             kingest_error *err) {
    ki_answer *answer = ki_http_answer(http);
    kingest_status status = err->status;
    bool transient = answer->transient && status == KINGEST_ENET;
    answer->transient = false;
    if (status == KINGEST_ECANCELLED)
        return status;
    if (!transient)
        return ki_fail(err, status, "%s: %s", label, err->message);
    if (answer->retry_after > LONGEST_RETRY_AFTER)
        return ki_fail(err, status,
                       "%s: %s. The server asks for a pause of %" PRId64
                       " s, and kingest waits %d s at most. Run the command again after that",
                       label, err->message, answer->retry_after, LONGEST_RETRY_AFTER);
    if (retry->failures == (retry->under_way ? RETRIES_UNDER_WAY : RETRIES_AT_START))
        return ki_fail(err, status, "%s: %s. Gave up after %d tries. %s", label, err->message,
                       retry->failures + 1,
                       answer->status >= 400
                           ? "Run the command again later"
                           : "Check the connection and any proxy, then run the command again");
    double seconds = seconds_to_wait(retry, answer);
    retry->failures++;
    if (seconds >= 1)
        ki_watch_note(ki_http_watch(http), "%s: %s. Trying again in %g s", label, err->message,
                      seconds);
    return ki_http_sleep(http, seconds, err);
}
