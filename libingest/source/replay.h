/* Keeps the start of a source in memory, to look at before reading and to read a second time. */
#pragma once

#include "base/text.h"
#include "source/source.h"

/* How much is kept without being asked for. */
#define KI_REPLAY_SIZE (16 * KI_MIB)

/* Zero is ready; its memory serves one source after another. */
typedef struct {
    ki_source source; /* read from this */
    ki_source *inner;
    char *kept;
    size_t size;
    size_t position;
    bool overrun; /* more was read than is kept */
    bool failed;  /* the inner source did */
} ki_replay;

/* No ki_replay_peek() will ask for more than `longest_peek`, which is the same on every call. */
kingest_status ki_replay_start(ki_replay *replay, ki_source *inner, size_t longest_peek,
                               kingest_error *err);
/* The first `size` bytes, or all there are. Not after an overrun. */
kingest_status ki_replay_peek(ki_replay *replay, size_t size, ki_span *out, kingest_error *err);
/* Goes to `offset`, within the longest peek. Not after an overrun. */
kingest_status ki_replay_seek(ki_replay *replay, size_t offset, kingest_error *err);
void ki_replay_free(ki_replay *replay);
