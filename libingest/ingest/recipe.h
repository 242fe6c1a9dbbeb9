/* Digests of all that a result depends on, by which a later run knows that it would make the same.
 */
#pragma once

#include "base/md5.h"
#include "ingest/plan.h"

static inline bool ki_digest_is_zero(ki_digest digest) {
    return !memcmp(&digest, &(ki_digest){0}, sizeof digest);
}

/* Each is zero if a source's version cannot be told, as for a pipe. */

/* The member's bytes and the flags that find its header. */
kingest_status ki_recipe_of_header(const ki_settings *settings, const ki_member *member,
                                   ki_digest *out, kingest_error *err);
/* Those, and all that the other flags make of the shard's columns. */
kingest_status ki_recipe_of_shard(const ki_settings *settings, const ki_shard *shard,
                                  ki_digest *out, kingest_error *err);
/* The sources, and the flags that say which of their members are tables. */
kingest_status ki_recipe_of_walk(const ki_settings *settings, const ki_input *inputs, size_t count,
                                 ki_digest *out, kingest_error *err);
/* Sets the table's origin. */
kingest_status ki_recipe_of_table(const ki_settings *settings, ki_planned_table *table,
                                  kingest_error *err);
