#include "inspect/inspector.h"

#include <stdlib.h>

#include "base/files.h"

#define VALUES_FOR_A_THREAD 32768
#define LEAST_WRITE (256 * KI_KIB)
#define MOST_KEPT (48 * KI_MIB) /* about a row group's text, so that threads seldom wait */

kingest_status ki_inspector_init(ki_inspector *inspector, const kingest_options *options,
                                 kingest_error *err) {
    static const kingest_options defaults;
    options = options ? options : &defaults;
    size_t threads = options->threads ? options->threads : ki_usable_cores();
    *inspector =
        (ki_inspector){options, .team = KI_TEAM(KI_MIN(threads, KI_MAX_THREADS)),
                       .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    ki_watch_init(&inspector->watch, &options->monitor);
    inspector->hands = calloc(inspector->team.size, sizeof *inspector->hands);
    return inspector->hands ? KINGEST_OK : ki_out_of_memory(err);
}

typedef struct {
    ki_inspector *inspector;
    ki_task *task;
    void *shared;
} run;

static kingest_status check(ki_inspector *inspector, kingest_error *err) {
    return inspector->failed ? ki_fail(err, KINGEST_ECANCELLED, "another thread failed")
                             : ki_watch_check(&inspector->watch, err);
}

/* A failure wakes the threads that wait for their turn to write. */
static kingest_status run_task(void *shared, size_t number, size_t thread, kingest_error *err) {
    const run *r = shared;
    ki_inspector *inspector = r->inspector;
    ki_hand *hand = &inspector->hands[thread];
    if (check(inspector, &hand->err) == KINGEST_OK &&
        r->task(r->shared, hand, number) == KINGEST_OK)
        return KINGEST_OK;
    pthread_mutex_lock(&inspector->lock);
    inspector->failed = true;
    pthread_cond_broadcast(&inspector->changed);
    pthread_mutex_unlock(&inspector->lock);
    *err = hand->err;
    return err->status;
}

kingest_status ki_inspector_run(ki_inspector *inspector, size_t count, size_t values, ki_task *task,
                                void *shared, kingest_error *err) {
    inspector->turn = 0;
    inspector->failed = false;
    return ki_team_each(values < VALUES_FOR_A_THREAD ? NULL : &inspector->team, 0, count, run_task,
                        &(run){inspector, task, shared}, err);
}

kingest_status ki_inspector_write_now(ki_inspector *inspector, ki_buffer *text,
                                      kingest_error *err) {
    KI_TRY(ki_buffer_check(text, err));
    KI_TRY(ki_write_all(inspector->fd, text->data, text->size, inspector->fd_name, err));
    inspector->written += text->size;
    text->size = 0;
    return KINGEST_OK;
}

kingest_status ki_inspector_write(ki_inspector *inspector, ki_hand *hand, size_t piece,
                                  bool complete) {
    if (!complete && hand->text.size < LEAST_WRITE)
        return KINGEST_OK;
    pthread_mutex_lock(&inspector->lock);
    while (inspector->turn != piece && !inspector->failed &&
           (complete || hand->text.size >= MOST_KEPT))
        pthread_cond_wait(&inspector->changed, &inspector->lock);
    bool in_turn = inspector->turn == piece;
    pthread_mutex_unlock(&inspector->lock);
    KI_TRY(check(inspector, &hand->err));
    if (in_turn)
        KI_TRY(ki_inspector_write_now(inspector, &hand->text, &hand->err));
    if (complete) {
        pthread_mutex_lock(&inspector->lock);
        inspector->turn++;
        pthread_cond_broadcast(&inspector->changed);
        pthread_mutex_unlock(&inspector->lock);
    }
    return KINGEST_OK;
}

void ki_inspector_free(ki_inspector *inspector) {
    ki_team_end(&inspector->team);
    for (ki_hand *hand = inspector->hands; hand && hand < inspector->hands + inspector->team.size;
         hand++) {
        ki_unpacker_free(&hand->unpacker);
        ki_chunk_cursor_free(&hand->reader.cursor);
        ki_buffer_free(&hand->text);
    }
    free(inspector->hands);
    ki_watch_destroy(&inspector->watch);
}
