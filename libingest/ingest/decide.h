/* From a run's shards to its decided tables, reading again whatever that takes. */
#pragma once

#include "ingest/run.h"

/* Makes the run's plan and its tables. */
kingest_status ki_decide_tables(ki_run *run, kingest_error *err);
/* For a run that only stages: settles what each shard shows on its own. */
kingest_status ki_decide_shards(ki_run *run, kingest_error *err);
