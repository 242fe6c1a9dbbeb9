/* Finds what was probably meant by a name that matches nothing. */
#pragma once

#include "base/error.h"

enum { KI_NEAR_NAMES = 3 };

/* Zero has seen no name. */
typedef struct {
    char *names[KI_NEAR_NAMES]; /* nearest first; NULL in a free place */
    size_t distances[KI_NEAR_NAMES];
} ki_near;

/* Keeps a copy of `name` if `compared`, which is it or a part of it, is near enough to `wanted`. */
kingest_status ki_near_consider(ki_near *near, const char *wanted, const char *compared,
                                const char *name, kingest_error *err);
/* Adds a sentence that lists them, if there are any, to the error's message. */
void ki_near_tell(const ki_near *near, kingest_error *err);
void ki_near_free(ki_near *near);
