/* Takes one member from bytes to a staged segment, on this thread and any that are idle.
 *
 * Every thread runs the same loop and takes whichever task is ready: write the oldest row group,
 * read a block and type it while it is still in cache, or encode some columns of a full group. Only
 * reading and writing are serial. Each thread brings room for one group, which bounds memory.
 */
#pragma once

#include "ingest/crew.h"
#include "ingest/shard.h"

typedef enum {
    KI_PASS_WHOLE,
    KI_PASS_SAMPLED,
    KI_PASS_CUT_SHORT, /* a spelling was lost early, while the replay still has it */
    KI_PASS_QUOTES_ARE_TEXT,
} ki_pass_end;

/* Reads the thread's replay from the layout's data on; with `sample`, only its first MiB. Fills in
 * the shard's evidence, counts and segment. Once a spelling is lost, the rest is only judged. */
kingest_status ki_pipeline_run(ki_crew *crew, size_t thread, ki_shard *shard, bool sample,
                               ki_pass_end *end, kingest_error *err);
