/* The state of one call of kingest_ingest(), kingest_stage(), kingest_draft() or kingest_list(). */
#pragma once

#include "ingest/copy.h"
#include "ingest/crew.h"
#include "ingest/limit.h"
#include "ingest/skipped.h"
#include "ingest/table.h"
#include "source/wanted.h"
#include "store/documents.h"
#include "store/journal.h"
#include "store/memo.h"

typedef enum { KI_INGEST, KI_STAGE, KI_DRAFT_ALL, KI_DRAFT_SAMPLE, KI_LIST } ki_mode;

typedef struct {
    ki_mode mode;
    kingest_strings sources; /* as given, so a URL may be signed */
    kingest_strings share;   /* the members to stage */
    ki_settings settings;
    ki_watch watch;
    ki_crew crew;

    ki_output output;
    ki_documents documents;
    ki_journal journal;
    ki_memo memo;
    ki_digest walk_recipe;
    ki_copies copies;

    ki_input *inputs;
    size_t input_count;
    bool again;    /* walking only for the shards that are KI_TO_READ */
    bool replayed; /* the memo stood in for the walk */
    bool published;
    bool seeded; /* the shards have been told their tables' facts */

    /* While members are read side by side, the lock is for this group, and for shards' states. */
    pthread_mutex_t lock;
    kingest_report *report;
    kingest_status first_failure; /* that of the report's first */
    ki_map *shard_ids;            /* for each input, by path: the id + 1 */
    ki_shard **shards;
    size_t shard_count;
    size_t resumed; /* how many of them an earlier run staged */
    ki_wanted wanted;
    ki_limiter limiter;
    ki_skipped skipped;

    ki_plan plan;
    ki_table *tables; /* for each planned one; without shards if it is not to be written */
} ki_run;

/* If `status` concerns one member or table alone, records it and returns KINGEST_OK. */
kingest_status ki_run_tolerate(ki_run *run, kingest_status status, kingest_error *err);

ki_shard *ki_run_find_shard(const ki_run *run, size_t input, const char *path);
/* Takes over the shard, which may be NULL if memory ran out. */
kingest_status ki_run_add_shard(ki_run *run, ki_shard *shard, kingest_error *err);
/* Puts the shards in an order that does not depend on which thread met them first. */
void ki_run_sort_shards(ki_run *run);
