/* Reads one version of a remote object at any offset, whatever the connection does meanwhile. */
#pragma once

#include "source/http_retry.h"

/* Where an object is to be had. */
typedef struct ki_remote ki_remote;
struct ki_remote {
    /* Gives a URL to free. Asked again when the last one has expired. May use `http`. */
    kingest_status (*locate)(ki_remote *self, char **url, kingest_error *err);
    void (*free)(ki_remote *self);
    ki_http *http;
    char *label;    /* names the object in messages, so it holds no secret */
    bool is_signed; /* its URLs expire, so even a first refusal is worth a new one */
};

/* Zero but for `remote` to begin with. */
typedef struct {
    ki_remote *remote;
    char *url; /* after redirects; NULL when a new one is needed */
    ki_retry retry;
    bool renewed; /* since the last progress */

    ki_answer first; /* describes the version; its status is 0 until it has come */
    uint64_t size;   /* or KINGEST_UNKNOWN_SIZE */
    char version[KI_HEADER_SIZE];

    /* The open answer has the bytes from `at` to `until` left. */
    uint64_t at;
    uint64_t until;
    bool partial;

    /* With no `version`, every answer starts at 0 and must repeat the `seen` bytes so far. */
    uint64_t seen;
    uint32_t seen_crc;
    uint32_t crc;
} ki_transfer;

/* Asks for the first `probe` bytes, which tells the size and whether there are ranges. */
kingest_status ki_transfer_start(ki_transfer *transfer, uint64_t probe, kingest_error *err);
bool ki_transfer_has_ranges(const ki_transfer *transfer);
/* Gives 1 to `capacity` bytes from `offset`, or 0 at the end of the object. If that takes a new
 * request, it asks for the bytes up to `end`. */
kingest_status ki_transfer_read(ki_transfer *transfer, uint64_t offset, uint64_t end, void *into,
                                size_t capacity, size_t *got, kingest_error *err);
