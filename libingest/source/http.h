/* One HTTP exchange at a time, over connections that are kept. Redirects and retries are the
 * caller's. No message quotes a URL, since it may be signed. */
#pragma once

#include "base/watch.h"

typedef struct ki_http ki_http;

typedef struct {
    const char *url;
    const char *json;   /* the body of a POST; NULL for a GET */
    const char *range;  /* "first-last", or NULL */
    const char *secret; /* a password if there is a `user`, else a bearer token; or NULL */
    const char *user;
} ki_request;

enum { KI_HEADER_SIZE = 256 };

/* A header that did not come is "". */
typedef struct {
    long status;
    const char *location; /* of a redirect, made absolute; dies with the exchange */
    uint64_t length;      /* or KINGEST_UNKNOWN_SIZE */
    int64_t modified;     /* seconds since 1970, or 0 */
    int64_t retry_after;  /* seconds, or 0 */
    bool transient;       /* this failure may pass: see ki_http_retry() */
    char etag[KI_HEADER_SIZE];
    char content_range[KI_HEADER_SIZE];
    char hashes[KI_HEADER_SIZE];
    char stored_encoding[KI_HEADER_SIZE];
    char stored_length[KI_HEADER_SIZE];
} ki_answer;

/* Whether storage inflated the object on its way, so that its stored length and hashes say
 * nothing of the body. */
bool ki_answer_is_transcoded(const ki_answer *answer);

/* Reads the proxy and CA variables, and KINGEST_TIMEOUT. */
kingest_status ki_http_new(ki_watch *watch, ki_http **out, kingest_error *err);
void ki_http_free(ki_http *http);
ki_watch *ki_http_watch(ki_http *http);

/* Ends any earlier exchange, and waits for the headers. An HTTP error status is an answer too. */
kingest_status ki_http_send(ki_http *http, const ki_request *request, kingest_error *err);
/* Of the latest exchange; the address never changes. */
ki_answer *ki_http_answer(ki_http *http);
/* Gives the next bytes of the body, or 0 at its end. */
kingest_status ki_http_read(ki_http *http, void *into, size_t capacity, size_t *got,
                            kingest_error *err);

kingest_status ki_http_sleep(ki_http *http, double seconds, kingest_error *err);
/* While halted, whatever would wait is KINGEST_ECANCELLED. May be called from another thread. */
void ki_http_halt(ki_http *http, bool halted);
