/* What the steps of one table's finish share. */
#pragma once

#include "column/arrange.h"
#include "ingest/staged.h"
#include "store/parts.h"
#include "store/spill.h"

/* A thread's own. */
typedef struct {
    ki_worker *worker;
    ki_staged staged;
    ki_arranger arranger;
    ki_spiller spiller;
    ki_buffer numbers;
    ki_buffer slices;
} ki_finish_hand;

typedef struct {
    ki_crew *crew;
    ki_table *table;
    ki_finish_hand *hands;
    ki_hive hive;
    ki_parts parts;
    size_t *stored; /* the table's columns that the files hold */

    /* Unless the staged row groups are kept as they are. */
    size_t group_count;
    uint64_t *group_ends; /* the row after each */
    uint64_t typed_size;  /* about what all values would take in memory */

    /* From the census. */
    size_t partition_count;
    uint64_t *partition_rows;
    char *numbers_path; /* a file with each row's partition, as a uint16_t */
    int numbers_fd;
    bool in_order; /* the groups, each sorted on its own, have all rows in their final order */
} ki_finisher;

static inline uint64_t ki_first_row(const ki_finisher *f, size_t group) {
    return group ? f->group_ends[group - 1] : 0;
}

void ki_finisher_free(ki_finisher *f);

/* One of a series that threads work on side by side. Errors go to the worker's. */
typedef struct {
    ki_finisher *finisher;
    ki_finish_hand *hand;
    void *shared;
    size_t number;
    size_t group; /* in a series over row groups: that of the hand's piece */
    struct ki_relay *relay;
} ki_finish_task;

typedef kingest_status ki_finish_work(ki_finish_task *task);

kingest_status ki_run_tasks(ki_finisher *f, size_t count, ki_finish_work *work, void *shared,
                            kingest_error *err);
/* A task for each of those staged row groups. With `use_up`, pieces are removed as they end. */
kingest_status ki_run_on_groups(ki_finisher *f, size_t first, size_t count, bool use_up,
                                ki_finish_work *work, void *shared, kingest_error *err);
/* Waits until all earlier tasks have ended. From then on, the task is alone with what they share.
 */
kingest_status ki_await_turn(ki_finish_task *task);

/* A column of the task's group, which lasts until the next is read. */
kingest_status ki_task_read(ki_finish_task *task, size_t column, ki_column *out);
