#include "ingest/finisher.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"

void ki_finisher_free(ki_finisher *f) {
    for (size_t i = 0; f->hands && i < f->crew->settings->threads; i++) {
        ki_finish_hand *hand = &f->hands[i];
        ki_staged_free(&hand->staged);
        ki_arranger_free(&hand->arranger);
        ki_spiller_free(&hand->spiller);
        ki_buffer_free(&hand->numbers);
        ki_buffer_free(&hand->slices);
    }
    if (f->numbers_fd >= 0) {
        (void)close(f->numbers_fd);    /* all was read back */
        (void)unlink(f->numbers_path); /* or else it goes with the staging folder */
    }
    ki_parts_free(&f->parts);
    ki_hive_free(&f->hive);
    void *arrays[] = {f->hands,      f->parts.counts,   f->stored,
                      f->group_ends, f->partition_rows, f->numbers_path};
    for (size_t i = 0; i < KI_COUNT(arrays); i++)
        free(arrays[i]);
}

typedef struct ki_relay {
    ki_finisher *finisher;
    ki_finish_work *work;
    void *shared;
    size_t first;
    bool on_groups;
    bool use_up;

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t turn_changed;
    size_t turn;
    bool failed;
} relay;

kingest_status ki_await_turn(ki_finish_task *task) {
    relay *r = task->relay;
    pthread_mutex_lock(&r->lock);
    while (r->turn != task->number)
        pthread_cond_wait(&r->turn_changed, &r->lock);
    bool failed = r->failed;
    pthread_mutex_unlock(&r->lock);
    /* The team reports the failure itself in place of this. */
    return failed ? ki_fail(&task->hand->worker->err, KINGEST_ECANCELLED, "interrupted")
                  : KINGEST_OK;
}

static kingest_status perform(const relay *r, ki_finish_task *task) {
    ki_staged *staged = &task->hand->staged;
    ki_worker *worker = task->hand->worker;
    KI_TRY(ki_watch_check(r->finisher->crew->watch, &worker->err));
    ki_arena_reset(&worker->arenas[0]);
    if (r->on_groups) {
        KI_TRY(ki_staged_seek(staged, task->number, &worker->err));
        task->group = task->number - staged->groups_before;
    }
    KI_TRY(r->work(task));
    if (!r->use_up || task->group + 1 < staged->piece->groups)
        return KINGEST_OK;
    KI_TRY(ki_await_turn(task));
    return ki_remove_tree(staged->path, &worker->err);
}

static kingest_status take_task(void *shared, size_t index, size_t thread, kingest_error *err) {
    relay *r = shared;
    ki_finish_task task = {r->finisher, &r->finisher->hands[thread], r->shared, r->first + index,
                           .relay = r};
    kingest_status status = perform(r, &task);
    if (status != KINGEST_OK)
        *err = task.hand->worker->err;
    bool failed = ki_await_turn(&task) != KINGEST_OK || status != KINGEST_OK;
    pthread_mutex_lock(&r->lock);
    r->failed = failed;
    r->turn++;
    pthread_cond_broadcast(&r->turn_changed);
    pthread_mutex_unlock(&r->lock);
    return status;
}

static kingest_status run(relay r, size_t count, kingest_error *err) {
    r.turn = r.first;
    r.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    r.turn_changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    return ki_team_each(&r.finisher->crew->team, 0, count, take_task, &r, err);
}

kingest_status ki_run_tasks(ki_finisher *f, size_t count, ki_finish_work *work, void *shared,
                            kingest_error *err) {
    return run((relay){f, work, shared, .first = 0}, count, err);
}

kingest_status ki_run_on_groups(ki_finisher *f, size_t first, size_t count, bool use_up,
                                ki_finish_work *work, void *shared, kingest_error *err) {
    for (ki_finish_hand *hand = f->hands; hand < f->hands + f->crew->settings->threads; hand++) {
        if (!hand->staged.table || hand->staged.groups_before > first) { /* it only goes forward */
            ki_staged_free(&hand->staged);
            hand->staged = (ki_staged){.table = f->table};
        }
    }
    return run((relay){f, work, shared, first, .on_groups = true, .use_up = use_up}, count, err);
}

kingest_status ki_task_read(ki_finish_task *task, size_t column, ki_column *out) {
    ki_worker *worker = task->hand->worker;
    ki_arena_reset(&worker->scratch);
    return ki_staged_read(&task->hand->staged, worker, task->group, column, &worker->scratch, out);
}
