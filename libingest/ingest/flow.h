/* What the threads that work on one member share: its reader, its groups in flight and its writer.
 */
#pragma once

#include "base/set.h"
#include "csv/reader.h"
#include "ingest/group.h"
#include "ingest/pipeline.h"
#include "ingest/rows.h"

typedef struct {
    ki_crew *crew;
    ki_shard *shard;
    size_t thread; /* that started it */
    ki_replay *replay;
    size_t columns;
    bool sample;
    ki_csv_reader reader;
    ki_segment_writer writer;
    ki_survey *survey;

    pthread_mutex_t lock; /* for all below, and for the shard's evidence and counts */
    pthread_cond_t changed;
    ki_group groups[KI_MOST_LANES]; /* by slot, which is the number of the thread that brought it */
    unsigned free_slots;            /* a bit for each */
    size_t slots[KI_MOST_LANES];    /* of the groups in flight, in a ring */
    size_t opened;                  /* these three count groups */
    size_t filling;
    size_t oldest;
    size_t busy; /* threads in a task */

    uint64_t rows_placed;
    ki_row_place place; /* of the next block */
    ki_set keys;        /* hashes of some of those of --partition-by */
    size_t blocks;
    size_t block_size;
    size_t group_size;
    double memory_per_byte; /* of the first block, so that groups are cut alike in every run */
    bool reading;
    bool writing;
    bool storing; /* false in a draft, and once a spelling is lost */
    bool ended;
    bool light;
    ki_pass_end end;
    size_t failed_block;
    kingest_status status;
    kingest_error *err;
} ki_flow;

static inline size_t ki_flow_slot(const ki_flow *p, size_t group) {
    return p->slots[group % KI_MOST_LANES];
}

/* Of several errors the one in the earliest block is told, as it would be with one thread. */
static inline void ki_flow_record(ki_flow *p, kingest_status status, const ki_worker *worker,
                                  size_t block) {
    if (status == KINGEST_OK || (p->status != KINGEST_OK && block >= p->failed_block))
        return;
    p->status = status;
    p->failed_block = block;
    *p->err = worker->err;
}
