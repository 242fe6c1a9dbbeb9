/* Staged segments that outlast their run, so that a later one can finish them: after a kill, or
 * after `kingest stage`. Each run stages in a folder of its own under OUT/.kingest/shards, and
 * lists the finished segments in a journal there. */
#pragma once

#include <pthread.h>

#include "base/pack.h"
#include "base/set.h"
#include "store/output.h"
#include "store/segment.h"

/* Zero is closed. */
typedef struct {
    const ki_output *output;
    char *root;
    char *folder;         /* this run's */
    pthread_mutex_t lock; /* for appending */
    int fd;
    uint64_t size;
    size_t added;

    kingest_strings journals; /* of earlier runs */
    ki_set keys;
    ki_buffer entries; /* where each key's latest is */
} ki_journal;

/* A run that has the output to itself also removes what killed runs left unfinished. Call
 * ki_journal_close() whatever the result. */
kingest_status ki_journal_open(ki_journal *journal, const ki_output *output, kingest_error *err);

/* Makes the segment a light one, of these bytes. Safe on any thread. */
kingest_status ki_journal_stow(ki_journal *journal, ki_span bytes, ki_segment *segment,
                               kingest_error *err);
/* Reads a light segment's bytes back. KINGEST_EDISK if they have changed. */
kingest_status ki_journal_fetch(const ki_segment *segment, char *into, kingest_error *err);

/* Lists a closed segment, with a `record` of its own for the caller. It is synced if `durable`, as
 * other machines need, or if that is cheaper than a checksum. Safe on any thread, like the next. */
kingest_status ki_journal_add(ki_journal *journal, ki_digest key, const ki_segment *segment,
                              ki_span record, bool durable, kingest_error *err);
/* Leaves `record` empty unless an earlier run listed such a segment, and its files are whole. Gives
 * each once, as the finish uses its files up. */
kingest_status ki_journal_take(ki_journal *journal, ki_digest key, ki_segment *segment,
                               ki_buffer *record, kingest_error *err);

typedef enum { KI_KEEP_ALL, KI_KEEP_EARLIER, KI_KEEP_NONE } ki_keep;
void ki_journal_close(ki_journal *journal, ki_keep keep);
