/* The members that a run passes over, by the reason. Its notes do not depend on their order. */
#pragma once

#include "base/error.h"

typedef enum {
    KI_SKIPPED_EMPTY,
    KI_SKIPPED_IRREGULAR,
    KI_SKIPPED_FOREIGN,
    KI_SKIPPED_OTHER,
    KI_SKIP_REASONS,
} ki_skip_reason;

enum { KI_SKIPPED_NAMED = 8 };

/* Zero is empty. */
typedef struct {
    uint64_t counts[KI_SKIP_REASONS];
    char *first[KI_SKIP_REASONS][KI_SKIPPED_NAMED]; /* in natural order; NULL in a free place */
} ki_skipped;

kingest_status ki_skipped_add(ki_skipped *skipped, ki_skip_reason reason, const char *path,
                              kingest_error *err);
kingest_status ki_skipped_notes(const ki_skipped *skipped, kingest_strings *notes,
                                kingest_error *err);
void ki_skipped_free(ki_skipped *skipped);
