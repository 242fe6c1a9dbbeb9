#pragma once

#include <stddef.h>

#define KI_MAX_THREADS 64

/* The cores that this process may use, by its affinity and its container's quota. */
size_t ki_usable_cores(void);

/* Calls work(shared, 0) here and work(shared, 1 ... count - 1) on new threads, and waits for all.
 * A thread that cannot start is left out, so the work must not depend on how many run. */
void ki_run_threads(size_t count, void (*work)(void *shared, size_t thread), void *shared);
