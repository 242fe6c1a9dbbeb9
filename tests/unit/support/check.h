/* What every unit test includes: cmocka, a status check and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kingest/kingest.h"

/* Fails with the message in `err`, which must be a kingest_error in scope. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != KINGEST_OK)                                                                  \
            fail_msg("%s: %s", #call, err.message);                                                \
    } while (0)

uint64_t random_next(uint64_t *seed);
size_t random_below(uint64_t *seed, size_t bound);
