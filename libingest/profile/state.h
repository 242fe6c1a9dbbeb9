/* How the values get into a profile: between add.c and profile.c. */
#pragma once

#include "base/cpu.h"
#include "profile/profile.h"

/* Up to KI_PROFILE_BATCH values, as keys of the profile's type. */
typedef struct {
    const ki_value *keys;
    const uint64_t *counts; /* NULL for once each */
    const ki_span *texts;   /* NULL unless they are text */
    size_t count;
} ki_keys;

/* Takes in the figures of values to come; false if they spoil the profile, or there are none. */
bool ki_profile_admit(ki_profile *profile, const ki_profile_figures *figures);
void ki_profile_count(ki_profile *profile, ki_profiler *profiler, ki_keys keys);
/* Spares the sample the work of growing, and of levels that these rows would surely pass. */
void ki_profile_expect(ki_profile *profile, uint64_t rows, uint64_t values);
/* The entry's ticket is one that the profile's level draws. The level may rise. */
void ki_profile_sample(ki_profile *profile, ki_entry entry, ki_span text);
/* Ends a series of the calls above; false if memory ran out in any. */
bool ki_profile_settle(ki_profile *profile, ki_profiler *profiler);

/* `start` is the text's first 8 bytes, with zeros after its end. They settle most comparisons. */
KI_INLINE void ki_figures_add_text(ki_profile_figures *figures, ki_span text, uint64_t start,
                                   uint64_t length) {
    ki_label *first = &figures->first_text, *last = &figures->last_text;
    figures->min_length = first->size ? KI_MIN(figures->min_length, length) : length;
    figures->max_length = KI_MAX(figures->max_length, length);
    start = __builtin_bswap64(start);
    if (!first->size ||
        (start <= __builtin_bswap64(ki_load64(first->data)) && ki_label_compare(text, first) < 0))
        ki_label_set(first, text);
    if (start >= __builtin_bswap64(ki_load64(last->data)) && ki_label_compare(text, last) > 0)
        ki_label_set(last, text);
}
