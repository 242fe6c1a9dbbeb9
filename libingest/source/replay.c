#include "source/replay.h"

#include <stdlib.h>

#include "base/arena.h"

static kingest_status fill(ki_replay *replay, void *into, size_t size, size_t *got,
                           kingest_error *err) {
    kingest_status status = ki_source_fill(replay->inner, into, size, got, err);
    replay->failed |= status != KINGEST_OK;
    return status;
}

static kingest_status replay_read(ki_source *self, void *into, size_t capacity, size_t *got,
                                  kingest_error *err) {
    ki_replay *replay = (ki_replay *)self;
    if (replay->position < replay->size) {
        *got = KI_MIN(capacity, replay->size - replay->position);
        memcpy(into, replay->kept + replay->position, *got);
        replay->position += *got;
        return KINGEST_OK;
    }
    KI_TRY(fill(replay, into, capacity, got, err));
    replay->overrun |= *got && replay->size + *got > KI_REPLAY_SIZE;
    if (!replay->overrun) {
        memcpy(replay->kept + replay->size, into, *got);
        replay->position = replay->size += *got;
    }
    return KINGEST_OK;
}

kingest_status ki_replay_start(ki_replay *replay, ki_source *inner, size_t longest_peek,
                               kingest_error *err) {
    /* Pages that are never touched cost nothing. */
    char *kept = replay->kept ? replay->kept : ki_alloc_huge(KI_MAX(longest_peek, KI_REPLAY_SIZE));
    *replay = (ki_replay){.source.read = replay_read, .inner = inner, .kept = kept};
    return kept ? KINGEST_OK : ki_out_of_memory(err);
}

kingest_status ki_replay_peek(ki_replay *replay, size_t size, ki_span *out, kingest_error *err) {
    size_t got = 0;
    if (size > replay->size)
        KI_TRY(fill(replay, replay->kept + replay->size, size - replay->size, &got, err));
    replay->size += got;
    *out = (ki_span){replay->kept, KI_MIN(size, replay->size)};
    return KINGEST_OK;
}

kingest_status ki_replay_seek(ki_replay *replay, size_t offset, kingest_error *err) {
    ki_span before;
    KI_TRY(ki_replay_peek(replay, offset, &before, err));
    replay->position = before.size;
    return KINGEST_OK;
}

void ki_replay_free(ki_replay *replay) {
    free(replay->kept);
    replay->kept = NULL;
}
