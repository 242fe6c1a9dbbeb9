/* How the values get into a profile: between add.c and profile.c. */
#pragma once

#include "profile/profile.h"

enum { KI_PROFILE_BATCH = 512 };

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
/* The entry's ticket is one that the profile's level draws. The level may rise. */
void ki_profile_sample(ki_profile *profile, ki_entry entry, ki_span text);
/* Ends a series of the calls above; false if memory ran out in any. */
bool ki_profile_settle(ki_profile *profile, ki_profiler *profiler);

static inline void ki_figures_add_text(ki_profile_figures *figures, ki_span text, uint64_t length) {
    uint8_t start = (uint8_t)text.data[0];
    bool fresh = !figures->first_text.size;
    if (fresh || (start <= (uint8_t)figures->first_text.data[0] &&
                  ki_label_compare(text, &figures->first_text) < 0))
        ki_label_set(&figures->first_text, text);
    if (start >= (uint8_t)figures->last_text.data[0] &&
        ki_label_compare(text, &figures->last_text) > 0)
        ki_label_set(&figures->last_text, text);
    figures->min_length = fresh ? length : KI_MIN(figures->min_length, length);
    figures->max_length = KI_MAX(figures->max_length, length);
}
