/* Which shards make which tables, and what those are called. */
#pragma once

#include "ingest/settings.h"
#include "ingest/shard.h"
#include "source/walk.h"

typedef struct {
    char *name;
    ki_shard **shards; /* in the order of their rows; some may be left out, empty or failed */
    size_t shard_count;
    uint64_t origin; /* stands for the sources and the options; 0 if they cannot be told again */
    bool up_to_date;
    bool united;          /* by --table */
    bool columns_differ;  /* from those of members that it would else be merged with */
    size_t unused_folder; /* how much of the first shard's path could still go into the name */
} ki_planned_table;

typedef struct {
    ki_planned_table *tables;
    size_t count;
} ki_plan;

/* The shards are sorted, and tables come in the order of their first ones. Call ki_plan_free()
 * whatever the result. */
kingest_status ki_plan_make(ki_shard *const *shards, size_t count, const ki_input *inputs,
                            const kingest_options *options, ki_plan *out, kingest_error *err);
void ki_plan_free(ki_plan *plan);

/* NULL if none of its shards has one. */
const ki_shard *ki_first_with_header(const ki_planned_table *table);
