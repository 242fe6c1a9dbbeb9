/* Members that go to OUT/files as they are. Safe on any thread. */
#pragma once

#include "source/walk.h"
#include "store/extract.h"

/* Start from {output, PTHREAD_MUTEX_INITIALIZER}. */
typedef struct {
    ki_output *output;
    pthread_mutex_t lock;
    ki_extractor *extractor;
    ki_buffer record; /* of those that are in place */
    uint64_t count;
} ki_copies;

/* Counts the member if an earlier run has copied it. */
kingest_status ki_copies_check(ki_copies *copies, const ki_input *input, const ki_member *member,
                               bool *in_place, kingest_error *err);
kingest_status ki_copies_add(ki_copies *copies, const ki_input *input, const ki_member *member,
                             ki_source *source, kingest_error *err);
/* Takes an earlier run's record for this one's, if all its files are still in place. */
kingest_status ki_copies_restore(ki_copies *copies, ki_span record, bool *in_place,
                                 kingest_error *err);
void ki_copies_free(ki_copies *copies);
