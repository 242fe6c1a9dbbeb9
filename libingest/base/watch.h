/* One run's line to its caller: notes, progress and cancellation. Safe on any thread. */
#pragma once

#include <pthread.h>

#include "base/error.h"

typedef struct {
    kingest_monitor monitor;
    pthread_mutex_t lock;
    kingest_progress progress;
    char member[256];
    double started;
    double last_told;
} ki_watch;

/* `monitor` may be NULL. */
void ki_watch_init(ki_watch *watch, const kingest_monitor *monitor);
void ki_watch_destroy(ki_watch *watch);

KI_PRINTF(2, 3) void ki_watch_note(ki_watch *watch, const char *format, ...);
/* KINGEST_ECANCELLED once the caller has asked to stop. Poll it in every loop that waits. */
kingest_status ki_watch_check(ki_watch *watch, kingest_error *err);

/* Adds to the bytes that the run expects to read; a negative count takes some back. */
void ki_watch_expect(ki_watch *watch, int64_t bytes);
void ki_watch_advance(ki_watch *watch, uint64_t bytes, int64_t rows);
void ki_watch_member(ki_watch *watch, const char *path);

/* Seconds on a clock that never goes back. */
double ki_now(void);
