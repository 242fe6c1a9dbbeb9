#include "base/watch.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#define SECONDS_BETWEEN_CALLS 0.25

double ki_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void ki_watch_init(ki_watch *watch, const kingest_monitor *monitor) {
    *watch = (ki_watch){.lock = PTHREAD_MUTEX_INITIALIZER};
    if (monitor)
        watch->monitor = *monitor;
    watch->started = watch->last_told = ki_now();
}

void ki_watch_destroy(ki_watch *watch) {
    pthread_mutex_destroy(&watch->lock);
}

void ki_watch_note(ki_watch *watch, const char *format, ...) {
    if (!watch->monitor.note)
        return;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&watch->lock);
    watch->monitor.note(watch->monitor.user, text);
    pthread_mutex_unlock(&watch->lock);
}

kingest_status ki_watch_check(ki_watch *watch, kingest_error *err) {
    if (watch->monitor.cancelled && watch->monitor.cancelled(watch->monitor.user))
        return ki_fail(err, KINGEST_ECANCELLED, "interrupted");
    return KINGEST_OK;
}

void ki_watch_expect(ki_watch *watch, int64_t bytes) {
    pthread_mutex_lock(&watch->lock);
    watch->progress.bytes_total += (uint64_t)bytes;
    pthread_mutex_unlock(&watch->lock);
}

void ki_watch_advance(ki_watch *watch, uint64_t bytes, int64_t rows) {
    double now = ki_now();
    pthread_mutex_lock(&watch->lock);
    watch->progress.bytes += bytes;
    watch->progress.rows += (uint64_t)rows;
    if (watch->monitor.progress && now - watch->last_told >= SECONDS_BETWEEN_CALLS) {
        kingest_progress progress = watch->progress;
        progress.member = watch->member;
        progress.seconds = now - watch->started;
        if (progress.bytes_total < progress.bytes || progress.bytes_total == 0)
            progress.bytes_total = KINGEST_UNKNOWN_SIZE;
        watch->last_told = now;
        watch->monitor.progress(watch->monitor.user, &progress);
    }
    pthread_mutex_unlock(&watch->lock);
}

void ki_watch_member(ki_watch *watch, const char *path) {
    pthread_mutex_lock(&watch->lock);
    (void)snprintf(watch->member, sizeof watch->member, "%s", path);
    pthread_mutex_unlock(&watch->lock);
}
