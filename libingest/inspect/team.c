#include "inspect/team.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/threads.h"

#define VALUES_FOR_A_THREAD 32768
#define LEAST_WRITE (256 * KI_KIB)
#define MOST_KEPT (48 * KI_MIB) /* about a row group's text, so that threads seldom wait */

kingest_status ki_team_init(ki_team *team, const kingest_options *options, kingest_error *err) {
    static const kingest_options defaults;
    options = options ? options : &defaults;
    size_t threads = options->threads ? options->threads : ki_usable_cores();
    *team = (ki_team){options, .threads = KI_MIN(threads, KI_MAX_THREADS),
                      .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    ki_watch_init(&team->watch, &options->monitor);
    team->hands = calloc(team->threads, sizeof *team->hands);
    return team->hands ? KINGEST_OK : ki_out_of_memory(err);
}

typedef struct {
    ki_team *team;
    ki_task *task;
    void *shared;
    size_t count;
    atomic_size_t next;
} run;

static void work(void *shared, size_t thread) {
    run *r = shared;
    ki_team *team = r->team;
    ki_hand *hand = &team->hands[thread];
    for (size_t number; (number = r->next++) < r->count;) {
        if (ki_team_check(team, &hand->err) == KINGEST_OK &&
            r->task(r->shared, hand, number) == KINGEST_OK)
            continue;
        pthread_mutex_lock(&team->lock);
        if (!team->failure)
            team->failure = &hand->err;
        pthread_cond_broadcast(&team->changed);
        pthread_mutex_unlock(&team->lock);
        return;
    }
}

kingest_status ki_team_run(ki_team *team, size_t count, size_t values, ki_task *task, void *shared,
                           kingest_error *err) {
    team->turn = 0;
    size_t threads = KI_MIN(KI_MIN(count, team->threads), 1 + values / VALUES_FOR_A_THREAD);
    ki_run_threads(threads, work, &(run){team, task, shared, count, 0});
    const kingest_error *failure = atomic_exchange(&team->failure, NULL);
    if (failure)
        *err = *failure;
    return failure ? err->status : KINGEST_OK;
}

kingest_status ki_team_check(ki_team *team, kingest_error *err) {
    return team->failure ? ki_fail(err, KINGEST_ECANCELLED, "another thread failed")
                         : ki_watch_check(&team->watch, err);
}

kingest_status ki_team_write_now(ki_team *team, ki_buffer *text, kingest_error *err) {
    KI_TRY(ki_buffer_check(text, err));
    KI_TRY(ki_write_all(team->fd, text->data, text->size, team->fd_name, err));
    team->written += text->size;
    text->size = 0;
    return KINGEST_OK;
}

kingest_status ki_team_write(ki_team *team, ki_hand *hand, size_t piece, bool complete) {
    if (!complete && hand->text.size < LEAST_WRITE)
        return KINGEST_OK;
    pthread_mutex_lock(&team->lock);
    while (team->turn != piece && !team->failure && (complete || hand->text.size >= MOST_KEPT))
        pthread_cond_wait(&team->changed, &team->lock);
    bool in_turn = team->turn == piece;
    pthread_mutex_unlock(&team->lock);
    KI_TRY(ki_team_check(team, &hand->err));
    if (in_turn)
        KI_TRY(ki_team_write_now(team, &hand->text, &hand->err));
    if (complete) {
        pthread_mutex_lock(&team->lock);
        team->turn++;
        pthread_cond_broadcast(&team->changed);
        pthread_mutex_unlock(&team->lock);
    }
    return KINGEST_OK;
}

void ki_team_free(ki_team *team) {
    for (ki_hand *hand = team->hands; hand && hand < team->hands + team->threads; hand++) {
        ki_unpacker_free(&hand->unpacker);
        ki_chunk_cursor_free(&hand->reader.cursor);
        ki_buffer_free(&hand->text);
    }
    free(team->hands);
    ki_watch_destroy(&team->watch);
}
