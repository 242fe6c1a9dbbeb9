/* A place in a blob. It opens ranges as they are needed, and reports progress. */
#pragma once

#include "base/watch.h"
#include "source/blob.h"
#include "source/reader.h"

typedef struct {
    ki_source ranges; /* what `reader` reads */
    ki_reader reader; /* its position counts from the blob's start */
    ki_blob *blob;
    ki_watch *watch;
    ki_source *open;
    uint64_t start;    /* of the last seek that did not read through */
    uint64_t at, end;  /* what is left of the open range, or of the one to open next */
    uint64_t expected; /* bytes that the watch expects and that have not come yet */
} ki_cursor;

/* Starts at the blob's first byte. A blob that is not seekable is read once, whole. */
void ki_cursor_init(ki_cursor *cursor, ki_blob *blob, ki_watch *watch);
void ki_cursor_destroy(ki_cursor *cursor);

/* Moves to `offset` in a seekable blob, to read up to about `end`. A short way forward in the open
 * range is read through. Reading past `end` opens further ranges, each as long as all before it. */
kingest_status ki_cursor_seek(ki_cursor *cursor, uint64_t offset, uint64_t end, kingest_error *err);
/* Replaces the estimate of how many more bytes will be read. */
void ki_cursor_expect(ki_cursor *cursor, uint64_t bytes);

/* How far reading through is cheaper than opening another range. */
static inline uint64_t ki_cursor_reach(const ki_cursor *cursor) {
    return cursor->blob->remote ? KI_MIB : 32 * KI_KIB;
}
