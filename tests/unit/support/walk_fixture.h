/* What the tests of archives work on. It is emptied after each of them. */
#pragma once

#include "support/check.h"
#include "support/visits.h"

extern ki_buffer rows, packed, expected;
extern visits seen;

int clean_up(void **state);
#define WALK_TEST(test) cmocka_unit_test_teardown(test, clean_up)

/* Each replaces `packed`. */
ki_span zipped(const packed_file *files, unsigned flavour);
ki_span archived(const packed_file *files, const char *format, const char *filter);
/* Replaces `expected`. */
const char *log_of(const packed_file *files);
