/* Spares a run what earlier ones did: walking a source, reading a shard, or making a table. */
#pragma once

#include "ingest/run.h"

/* Makes a shard that is KI_TO_READ, and has its header's recipe, KI_READ if an earlier run left it
 * staged, or KI_KNOWN if one made a table of it. */
kingest_status ki_reuse_shard(ki_run *run, ki_shard *shard, kingest_error *err);
/* Leaves a shard that was just read for a later run, should this one not finish. */
kingest_status ki_reuse_leave_shard(ki_run *run, const ki_shard *shard, kingest_error *err);

/* If an earlier run walked the same sources, adds the shards and notes that it found, and sets
 * `replayed`. */
kingest_status ki_reuse_walk(ki_run *run, kingest_error *err);
/* Notes what this run's walk found, for the next. */
kingest_status ki_reuse_note_walk(ki_run *run, kingest_error *err);

/* Finds the planned tables that are up to date. The others' known shards become KI_TO_READ. */
kingest_status ki_reuse_tables(ki_run *run, kingest_error *err);
/* Stores the walk, and the headers of the tables that were made. */
kingest_status ki_reuse_save(ki_run *run, kingest_error *err);
