/* Bytes in memory as a source or a blob, given out in awkward pieces. */
#pragma once

#include "base/buffer.h"
#include "source/blob.h"

/* Each read gives 1 to `step` bytes, by a seeded choice; with a step of 0, all that is asked.
 * The bytes are borrowed. Free it with ki_source_free(). */
ki_source *memory_source(const void *bytes, size_t size, size_t step);

typedef enum { MEMORY_FILE, MEMORY_PIPE, MEMORY_SERVER } memory_kind;

typedef struct {
    ki_blob blob;
    const char *bytes;
    size_t size, step;
    bool is_open;
    size_t opens;
    size_t requested;   /* the lengths of all opened ranges, read or not */
    size_t whole_reads; /* how often one source ran from the first byte to the end */
} memory_blob;

/* Needs no freeing, but bears it. */
memory_blob memory_blob_of(const char *name, const void *bytes, size_t size, memory_kind kind,
                           size_t step);

/* Appends the rest of `source` to `out`, asking for `capacity` bytes at a time. */
kingest_status read_all(ki_source *source, size_t capacity, ki_buffer *out, kingest_error *err);
