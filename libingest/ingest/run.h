/* The state of one call of kingest_ingest(), kingest_draft() or kingest_list(). */
#pragma once

#include "ingest/crew.h"
#include "ingest/limit.h"
#include "ingest/notes.h"
#include "source/wanted.h"
#include "store/documents.h"
#include "store/extract.h"
#include "store/output.h"

typedef enum { KI_INGEST, KI_DRAFT_ALL, KI_DRAFT_SAMPLE, KI_LIST } ki_mode;

typedef struct {
    ki_mode mode;
    ki_settings settings;
    ki_watch watch;
    ki_crew crew;
    ki_output output;
    ki_documents documents;
    ki_extractor *extractor;
    kingest_report *report;
    kingest_status first_failure;

    kingest_strings sources; /* as given, so a URL may be signed */
    ki_input *inputs;
    size_t input_count;
    ki_map *shard_ids;     /* for each input, by path: the id + 1 */
    size_t *first_members; /* for each input, where the report lists its members */
    ki_shard **shards;
    size_t shard_count;

    /* While walking. */
    size_t input;
    bool again;          /* only for the shards that are KI_TO_READ */
    bool seeded;         /* the shards have been told their tables' facts */
    bool reading_output; /* the input is the output folder */
    ki_wanted wanted;
    ki_limiter limiter;
    ki_listing foreign, irregular, empty, other;
} ki_run;

/* If `status` concerns one member or table alone, records it and returns KINGEST_OK. */
kingest_status ki_run_tolerate(ki_run *run, kingest_status status, kingest_error *err);

/* Reads the chosen members of every input, and notes those that are no tables. */
kingest_status ki_collect(ki_run *run, kingest_error *err);
/* Reads the shards that are KI_TO_READ once more. */
kingest_status ki_collect_again(ki_run *run, kingest_error *err);
