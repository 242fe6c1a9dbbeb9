/* Walks a run's inputs, and reads their members: side by side where they can be reached apart. */
#pragma once

#include "ingest/run.h"

/* Reads the chosen members of every input, and notes those that are no tables. */
kingest_status ki_collect(ki_run *run, kingest_error *err);
/* Reads the shards that are KI_TO_READ. */
kingest_status ki_collect_again(ki_run *run, kingest_error *err);
