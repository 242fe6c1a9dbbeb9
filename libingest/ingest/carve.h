/* Cuts sorted rows into row groups, where partitions and parts end, and writes them. */
#pragma once

#include "ingest/finisher.h"

/* How many row groups a thread holds encoded. Each chunk takes some 300 bytes, however short. */
static inline size_t ki_slices_at_once(size_t columns) {
    return KI_MAX(1, 64 * KI_KIB / columns);
}

/* Rows that the hand's arranger has sorted by partition. */
typedef struct {
    uint64_t rows_before; /* of their first partition, in earlier tasks */
    size_t most_rows;     /* for one row group */
    /* Gives the stored columns in turn, and may start over from 0. */
    kingest_status (*read)(ki_finish_task *task, size_t stored, ki_column *out);
} ki_sorted_rows;

kingest_status ki_carve(ki_finish_task *task, const ki_sorted_rows *rows);

/* The work on each staged group of a table that is in order. */
kingest_status ki_carve_group(ki_finish_task *task);
/* The work on a staged group that stays whole: only its lagging chunks are encoded anew. */
kingest_status ki_copy_group(ki_finish_task *task);
