/* What becomes of each member that a walk meets. Both functions need the run's lock. */
#pragma once

#include "ingest/run.h"

/* One input's walk. */
typedef struct {
    ki_run *run;
    size_t input;
    bool reading_output;     /* the input is the output folder */
    kingest_strings awaited; /* on a later walk, the paths that are to be read, sorted */
} ki_visit;

kingest_status ki_choose(const ki_visit *visit, const ki_member *member, ki_choice *choice,
                         kingest_error *err);

/* Takes over a shard that turned out to be no table, or was left out. It is kept only for its place
 * in a run of shards, since an archive may hold a million text files. */
kingest_status ki_choose_if_counted(ki_run *run, ki_shard *shard, kingest_error *err);
