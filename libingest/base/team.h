/* Threads that join whatever work is on offer: first separate members, and when none is left, the
 * members that others are still reading. Each has a number for life; the team's maker is 0. */
#pragma once

#include <pthread.h>

#include "base/error.h"
#include "base/threads.h"

/* Only the threads below this take tasks of ki_team_each(), so it bounds what those hold. */
#define KI_MOST_LANES 8

typedef struct ki_offer ki_offer;

/* Start from KI_TEAM(size). Its threads start with the first offer. */
typedef struct {
    size_t size;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    ki_offer *offers;
    size_t started;
    size_t numbered;
    bool ending;
    bool turn_taken;
    pthread_t ids[KI_MAX_THREADS];
} ki_team;

#define KI_TEAM(count)                                                                             \
    (ki_team) {                                                                                    \
        .size = (count), .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER    \
    }

/* Calls `work` here, and on idle threads until any of those calls returns, and waits for them. The
 * work must not depend on how many join. */
void ki_team_share(ki_team *team, size_t thread, void (*work)(void *shared, size_t thread),
                   void *shared);

typedef kingest_status ki_errand(void *shared, size_t index, size_t thread, kingest_error *err);
/* Starts the tasks in order, and none after a failure. With a NULL team, all run here. */
kingest_status ki_team_each(ki_team *team, size_t thread, size_t count, ki_errand *task,
                            void *shared, kingest_error *err);

/* For work that one thread at a time may lead. While it waits, the thread helps the others. */
void ki_team_take_turn(ki_team *team, size_t thread);
void ki_team_end_turn(ki_team *team);

void ki_team_end(ki_team *team);
