/* Looking ahead in a source, for the parsers of archives. */
#pragma once

#include "base/text.h"
#include "source/source.h"

/* What a decompressor takes at a time: it stays in L2 beside the bytes that it becomes. */
#define KI_READER_CHUNK (128 * KI_KIB)
/* How many consumed bytes ki_reader_back() can restore. */
#define KI_READER_HISTORY 8

typedef struct {
    /* Reads on from `position`. A large read goes straight to the caller's memory. */
    ki_source source;
    ki_source *inner;
    const char *name; /* for messages */
    size_t chunk;     /* how much to ask of `inner` at a time */
    uint64_t position;
    ki_buffer buffer;
    size_t start;          /* where `position` is in the buffer */
    kingest_error failure; /* once `inner` has failed, every read from it repeats this */
} ki_reader;

void ki_reader_init(ki_reader *reader, ki_source *inner, const char *name, size_t chunk);
void ki_reader_destroy(ki_reader *reader);
/* Forgets what is buffered, because `inner` has moved to `position`. */
void ki_reader_restart(ki_reader *reader, uint64_t position);

/* Shows `count` bytes or more, fewer only at the end. They last until the next peek or read. */
kingest_status ki_reader_peek(ki_reader *reader, size_t count, ki_span *out, kingest_error *err);
/* Shows `count` bytes; fewer is an error. */
kingest_status ki_reader_need(ki_reader *reader, size_t count, const char **out,
                              kingest_error *err);
/* Passes `count` bytes; fewer is an error. */
kingest_status ki_reader_skip(ki_reader *reader, uint64_t count, kingest_error *err);
/* Reads to the end, which is where the sources below verify their checksums. */
kingest_status ki_reader_drain(ki_reader *reader, kingest_error *err);

static inline size_t ki_reader_buffered(const ki_reader *reader) {
    return reader->buffer.size - reader->start;
}

/* Passes bytes that a peek has shown. */
static inline void ki_reader_consume(ki_reader *reader, size_t count) {
    reader->start += count;
    reader->position += count;
}

static inline void ki_reader_back(ki_reader *reader, size_t count) {
    reader->start -= count;
    reader->position -= count;
}

/* The little-endian number in `width` bytes. */
static inline uint64_t ki_little_endian(const char *bytes, size_t width) {
    uint64_t value = 0;
    while (width--)
        value = value << 8 | (unsigned char)bytes[width];
    return value;
}

/* Copies a stored failure, if it is one, to `err`. */
static inline kingest_status ki_repeat(const kingest_error *failure, kingest_error *err) {
    if (failure->status != KINGEST_OK)
        *err = *failure;
    return failure->status;
}

#define ki_fail_cut(err, name)                                                                     \
    ki_fail(err, KINGEST_EDATA, "%s is cut short. Download or copy it again", name)
#define ki_fail_damaged(err, name, why)                                                            \
    ki_fail(err, KINGEST_EDATA, "%s is damaged: %s. Download or copy it again", name, why)
