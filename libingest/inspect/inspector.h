/* The threads of one command, what each keeps between tasks, and their output in order. */
#pragma once

#include "base/team.h"
#include "base/watch.h"
#include "inspect/part.h"
#include "kingest/ingest.h"

#define KI_SLICE_ROWS 2048

typedef struct {
    ki_unpacker unpacker;
    ki_column_reader reader;
    ki_buffer text; /* on its way out */
    kingest_error err;
} ki_hand;

/* After a failure, the message is in hand->err. */
typedef kingest_status ki_task(void *shared, ki_hand *hand, size_t number);

typedef struct {
    const kingest_options *options; /* never NULL */
    ki_watch watch;
    ki_team team;
    ki_hand *hands; /* one for each of its threads */
    int fd;         /* set these two before ki_inspector_write() */
    const char *fd_name;
    uint64_t written;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t turn;
    atomic_bool failed;
} ki_inspector;

/* `options` may be NULL. Call ki_inspector_free() whatever the result. */
kingest_status ki_inspector_init(ki_inspector *inspector, const kingest_options *options,
                                 kingest_error *err);
/* Starts tasks 0 to count - 1 in that order, and waits for them. The first failure stops the rest.
 * `values` is about how many they handle in all, or SIZE_MAX: a few are not worth a thread. */
kingest_status ki_inspector_run(ki_inspector *inspector, size_t count, size_t values, ki_task *task,
                                void *shared, kingest_error *err);
/* Offers hand->text as more of piece number `piece`, counted from 0 in each run. Pieces are written
 * in order: the text is kept if it is too early, and the call waits if there is much of it. */
kingest_status ki_inspector_write(ki_inspector *inspector, ki_hand *hand, size_t piece,
                                  bool complete);
/* Between runs: writes the text at once, and empties it. */
kingest_status ki_inspector_write_now(ki_inspector *inspector, ki_buffer *text, kingest_error *err);
void ki_inspector_free(ki_inspector *inspector);
