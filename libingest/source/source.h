/* A stream of bytes. Files, downloads, archive members and transcoders all are one, so they stack.
 * A source is used by one thread at a time, though not always the same one. */
#pragma once

#include "base/error.h"

typedef struct ki_source ki_source;
struct ki_source {
    /* Gives 1 to `capacity` bytes, or 0 at the end and on every call after it. The end is reported
     * only once every length and checksum that covers the stream has passed. */
    kingest_status (*read)(ki_source *self, void *into, size_t capacity, size_t *got,
                           kingest_error *err);
    /* May come before the end. Never frees the source that this one reads from. */
    void (*free)(ki_source *self);
};

/* Reads until `capacity` bytes have come: fewer means that the source has ended. */
kingest_status ki_source_fill(ki_source *source, void *into, size_t capacity, size_t *got,
                              kingest_error *err);
/* Accepts NULL. */
void ki_source_free(ki_source *source);
