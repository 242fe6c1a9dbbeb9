#include "base/team.h"

struct ki_offer {
    ki_offer *next;
    void (*work)(void *shared, size_t thread);
    void *shared;
    bool tasks; /* of ki_team_each() */
    bool closed;
    size_t helpers;
};

/* These two are called with the lock. */

static ki_offer *neediest(const ki_team *team, bool takes_tasks) {
    ki_offer *best = NULL;
    for (ki_offer *offer = team->offers; offer; offer = offer->next)
        if (!offer->closed && (takes_tasks || !offer->tasks) &&
            (!best || offer->tasks > best->tasks ||
             (offer->tasks == best->tasks && offer->helpers < best->helpers)))
            best = offer;
    return best;
}

static void help_or_wait(ki_team *team, ki_offer *offer, size_t thread) {
    if (!offer) {
        pthread_cond_wait(&team->changed, &team->lock);
        return;
    }
    offer->helpers++;
    pthread_mutex_unlock(&team->lock);
    offer->work(offer->shared, thread);
    pthread_mutex_lock(&team->lock);
    offer->closed = true;
    offer->helpers--;
    pthread_cond_broadcast(&team->changed);
}

static void *serve(void *argument) {
    ki_team *team = argument;
    pthread_mutex_lock(&team->lock);
    for (size_t thread = ++team->numbered; !team->ending;)
        help_or_wait(team, neediest(team, thread < KI_MOST_LANES), thread);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

static void run_offer(ki_team *team, size_t thread, ki_offer offer) {
    pthread_mutex_lock(&team->lock);
    offer.next = team->offers;
    team->offers = &offer;
    /* A thread that cannot start is left out. */
    while (team->started + 1 < team->size &&
           pthread_create(&team->ids[team->started], NULL, serve, team) == 0)
        team->started++;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
    offer.work(offer.shared, thread);
    pthread_mutex_lock(&team->lock);
    offer.closed = true;
    /* Another thread's last task may be long, so this one helps with it. */
    while (offer.helpers)
        help_or_wait(team, offer.tasks ? neediest(team, false) : NULL, thread);
    ki_offer **link = &team->offers;
    while (*link != &offer)
        link = &(*link)->next;
    *link = offer.next;
    pthread_mutex_unlock(&team->lock);
}

void ki_team_share(ki_team *team, size_t thread, void (*work)(void *shared, size_t thread),
                   void *shared) {
    run_offer(team, thread, (ki_offer){.work = work, .shared = shared});
}

typedef struct {
    ki_errand *task;
    void *shared;
    size_t count;
    pthread_mutex_t lock; /* for all below */
    size_t next;
    kingest_status status;
    kingest_error *err;
} task_list;

static void take_tasks(void *shared, size_t thread) {
    task_list *list = shared;
    kingest_error err;
    pthread_mutex_lock(&list->lock);
    while (list->next < list->count && list->status == KINGEST_OK) {
        size_t index = list->next++;
        pthread_mutex_unlock(&list->lock);
        kingest_status status = list->task(list->shared, index, thread, &err);
        pthread_mutex_lock(&list->lock);
        /* A failure makes the other tasks stop as if cancelled, and one of those may end first. */
        if (status != KINGEST_OK &&
            (list->status == KINGEST_OK || list->status == KINGEST_ECANCELLED)) {
            list->status = status;
            *list->err = err;
        }
    }
    pthread_mutex_unlock(&list->lock);
}

kingest_status ki_team_each(ki_team *team, size_t thread, size_t count, ki_errand *task,
                            void *shared, kingest_error *err) {
    task_list list = {task, shared, count, PTHREAD_MUTEX_INITIALIZER, .err = err};
    if (team && count > 1)
        run_offer(team, thread, (ki_offer){.work = take_tasks, .shared = &list, .tasks = true});
    else
        take_tasks(&list, thread);
    return list.status;
}

void ki_team_take_turn(ki_team *team, size_t thread) {
    pthread_mutex_lock(&team->lock);
    while (team->turn_taken)
        help_or_wait(team, neediest(team, false), thread);
    team->turn_taken = true;
    pthread_mutex_unlock(&team->lock);
}

void ki_team_end_turn(ki_team *team) {
    pthread_mutex_lock(&team->lock);
    team->turn_taken = false;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

void ki_team_end(ki_team *team) {
    if (!team->started)
        return;
    pthread_mutex_lock(&team->lock);
    team->ending = true;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
    for (; team->started; team->started--)
        pthread_join(team->ids[team->started - 1], NULL);
    team->numbered = 0;
    team->ending = false;
}
