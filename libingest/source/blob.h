/* One version of a stored object (a file, a download, a pipe), from which sources are opened. */
#pragma once

#include "source/source.h"

typedef struct ki_blob ki_blob;
struct ki_blob {
    /* Opens `length` bytes at `offset`; KINGEST_UNKNOWN_SIZE means to the end. One source is open
     * at a time. If the object has changed since the blob was made, opening or reading fails. */
    kingest_status (*open)(ki_blob *self, uint64_t offset, uint64_t length, ki_source **out,
                           kingest_error *err);
    void (*free)(ki_blob *self);

    const char *name;     /* a file name, fit for messages: never a signed URL */
    const char *identity; /* changes when the bytes do; NULL if nothing tells */
    uint64_t size;        /* or KINGEST_UNKNOWN_SIZE */
    int64_t modified;     /* seconds since 1970, or 0 */
    bool seekable;        /* the size is known and any range opens; otherwise only the whole */
    bool repeatable;      /* opens more than once: all but a pipe */
    bool remote;          /* each open is a round trip, and each byte a transfer */

    /* For the report; each is NULL where there is none, as for a local file. */
    const char *label;    /* a Kaggle handle, or a URL's host and path: never a secret */
    const char *version;  /* the server's ETag, in ASCII */
    const char *checksum; /* "crc32c:BASE64" or "md5:BASE64", as the server states it */
};

static inline void ki_blob_free(ki_blob *blob) {
    if (blob)
        blob->free(blob);
}
