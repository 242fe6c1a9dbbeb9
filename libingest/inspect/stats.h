/* Reads a table into the figures of its groups. One task numbers the next row group's rows while
 * the others each add one column of this one, so a figure does not depend on the threads. If the
 * figures of all groups would pass the budget, the table is read again for each window of them. */
#pragma once

#include "inspect/grouping.h"
#include "inspect/tally.h"

typedef struct {
    ki_row_group rows;
    ki_buffer groups; /* uint32_t, for each row */
    size_t group_count;
} ki_numbered_rows;

/* Zero holds nothing. */
typedef struct {
    ki_inspector inspector;
    ki_stored_table table;
    ki_grouping grouping;
    ki_tally *tallies;
    size_t tally_count;
    uint32_t *order; /* of the groups that have rows */
    size_t group_count;
    size_t first; /* the window: the places in `order` whose figures are in hand */
    size_t end;

    ki_buffer row_counts; /* uint64_t, for each group */
    size_t most_slots;
    bool overflowed;
    uint32_t *window_slots; /* for each group; 0 outside the window */
    ki_numbered_rows batches[2];
    size_t round;
} ki_stats;

/* Finds the groups. Call ki_stats_close() whatever the result. */
kingest_status ki_stats_open(ki_stats *stats, const char *table, kingest_strings by,
                             const kingest_options *options, kingest_error *err);
/* Moves the window on, towards the place `last`. */
kingest_status ki_stats_next_window(ki_stats *stats, size_t last, kingest_error *err);
/* Starts to fetch the figures of some places in the window from memory. */
void ki_stats_prefetch(const ki_stats *stats, size_t first, size_t count);
void ki_stats_close(ki_stats *stats);

static inline uint64_t ki_stats_rows(const ki_stats *stats, size_t place) {
    return ((const uint64_t *)stats->row_counts.data)[stats->order[place]];
}

static inline size_t ki_stats_slot(const ki_stats *stats, size_t place) {
    return stats->overflowed ? 1 + place - stats->first : stats->order[place];
}
