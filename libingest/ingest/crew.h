/* What each thread keeps from one member to the next, so that memory is faulted in once. */
#pragma once

#include "base/team.h"
#include "base/watch.h"
#include "csv/block.h"
#include "ingest/settings.h"
#include "ingest/survey.h"
#include "parquet/decoder.h"
#include "parquet/encoder.h"
#include "schema/convert.h"
#include "store/journal.h"

typedef struct {
    ki_block block;
    ki_converter converter;
    ki_encoder encoder;
    ki_decoder decoder;
    ki_profiler profiler;
    ki_buffer lessons; /* ki_lesson, for each column of the block */
    ki_buffer cells;
    ki_buffer vectors;
    ki_buffer bytes;
    ki_buffer verdicts;
    ki_buffer keys;
    size_t key_count;
    ki_replay replay;               /* of the member that this thread has started */
    ki_arena arenas[KI_MOST_LANES]; /* for each group in flight */
    ki_arena scratch;               /* for one column as it is mended */
    kingest_error err;
} ki_worker;

typedef struct ki_crew {
    ki_settings *settings;
    ki_watch *watch;
    ki_journal *journal;
    const char *staging; /* NULL when nothing is stored */
    ki_team team;
    atomic_size_t segments; /* how many have been opened */
    atomic_bool failed;     /* so the members that are being read may stop */
    /* Each of the first threads brings one group in flight to the member that it works on. With a
     * pool for each, the peak is reached early and then stays. */
    ki_pool pools[KI_MOST_LANES];
    ki_pool scratch_pool;
    ki_worker *workers; /* settings->threads of them */
} ki_crew;

/* Call ki_crew_free() whatever the result. */
kingest_status ki_crew_init(ki_crew *crew, ki_settings *settings, ki_watch *watch,
                            kingest_error *err);
/* Frees what only reading needs, before the finish takes memory of its own. */
void ki_crew_end_reading(ki_crew *crew);
void ki_crew_free(ki_crew *crew);
