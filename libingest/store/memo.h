/* OUT/.kingest/memo: what earlier runs found in their sources, so that a rerun need not look.
 * Losing it costs time and nothing else. */
#pragma once

#include "base/pack.h"
#include "base/set.h"
#include "store/output.h"

/* Zero is empty. */
typedef struct {
    char *path;
    ki_buffer earlier;
    ki_set keys;
    ki_buffer bodies; /* ki_span into `earlier`, for each key */
    ki_buffer fresh;
    ki_set fresh_topics;
} ki_memo;

/* Call ki_memo_free() whatever the result. */
kingest_status ki_memo_load(ki_memo *memo, const ki_output *output, kingest_error *err);
/* Empty if there is none. */
ki_span ki_memo_find(const ki_memo *memo, ki_digest key);
/* Earlier runs' entries on the same topic, such as a table, are forgotten. */
kingest_status ki_memo_add(ki_memo *memo, const char *topic, ki_digest key, ki_span body,
                           kingest_error *err);
kingest_status ki_memo_save(ki_memo *memo, const ki_output *output, kingest_error *err);
void ki_memo_free(ki_memo *memo);
