/* Filling in a caller's error. Each function returns the status, for `return ki_fail(...)`. */
#pragma once

#include "kingest/common.h"

#define KI_PRINTF(text, arguments) __attribute__((format(printf, text, arguments)))

/* Use only while nothing is held that a plain return would leak. */
#define KI_TRY(call)                                                                               \
    do {                                                                                           \
        kingest_status tried = (call);                                                             \
        if (tried != KINGEST_OK)                                                                   \
            return tried;                                                                          \
    } while (0)

/* The arguments may point into err->message, to wrap an earlier error. */
KI_PRINTF(3, 4)
void ki_error_set(kingest_error *err, kingest_status status, const char *format, ...);

/* A macro, so that analysers see which status comes back. `status` is evaluated twice. */
#define ki_fail(err, status, ...) (ki_error_set(err, status, __VA_ARGS__), (status))
#define ki_out_of_memory(err) ki_fail(err, KINGEST_EINTERNAL, "out of memory")

/* "cannot VERB PATH: cause" from errno, with advice when the disk is full. */
void ki_error_set_disk(kingest_error *err, const char *verb, const char *path);
#define ki_fail_disk(err, verb, path) (ki_error_set_disk(err, verb, path), KINGEST_EDISK)
#define ki_fail_changed(err, what)                                                                 \
    ki_fail(err, KINGEST_EDISK, "%s changed on disk after it was written", what)
