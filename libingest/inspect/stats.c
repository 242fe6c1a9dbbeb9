#include "inspect/stats.h"

#include <stdlib.h>

#define DEFAULT_MEMORY (1024 * KI_MIB)

static ki_numbered_rows *batch_of(ki_stats *s, size_t round) {
    return &s->batches[round % 2];
}

/* Turns groups into slots. Rows with nothing for the window are not read. */
static kingest_status narrow_to_window(const ki_stats *s, ki_numbered_rows *batch, size_t known,
                                       kingest_error *err) {
    if (batch->group_count != known)
        return ki_fail(err, KINGEST_EDISK, "%s changed while it was read", s->table.path);
    uint32_t *groups = (uint32_t *)batch->groups.data, any = 0;
    for (size_t row = 0; row < batch->rows.rows; row++)
        any |= groups[row] = s->window_slots[groups[row]];
    batch->group_count = any ? 1 + s->end - s->first : 0;
    return KINGEST_OK;
}

static kingest_status number_next(ki_stats *s, ki_hand *hand) {
    ki_numbered_rows *next = batch_of(s, s->round + 1);
    size_t known = ki_grouping_count(&s->grouping);
    KI_TRY(ki_stored_next(&s->table, &next->rows, &hand->err));
    if (!next->rows.rows)
        return KINGEST_OK;
    char *groups = ki_buffer_reserve(&next->groups, next->rows.rows * sizeof(uint32_t));
    if (!groups)
        return ki_out_of_memory(&hand->err);
    KI_TRY(ki_grouping_number(&s->grouping, hand, &next->rows, (uint32_t *)groups));
    ki_watch_advance(&s->inspector.watch, next->rows.bytes, (int64_t)next->rows.rows);
    next->group_count = ki_grouping_count(&s->grouping);
    return s->window_slots ? narrow_to_window(s, next, known, &hand->err) : KINGEST_OK;
}

static kingest_status count_rows(ki_stats *s, const ki_numbered_rows *batch, kingest_error *err) {
    const uint32_t *groups = (const uint32_t *)batch->groups.data;
    uint64_t *counts = ki_counts_up_to(&s->row_counts, batch->group_count);
    if (!counts)
        return ki_out_of_memory(err);
    for (size_t row = 0, rows = batch->rows.rows; row < rows; row++)
        counts[groups[row]]++;
    return KINGEST_OK;
}

/* The numbering, then a task for each column, then the count of rows. */
static kingest_status do_task(void *shared, ki_hand *hand, size_t number) {
    ki_stats *s = shared;
    if (number == 0)
        return number_next(s, hand);
    const ki_numbered_rows *batch = batch_of(s, s->round);
    if (number > s->tally_count)
        return s->window_slots ? KINGEST_OK : count_rows(s, batch, &hand->err);
    bool wanted = s->window_slots ? batch->group_count > 0 : !s->overflowed;
    return wanted ? ki_tally_add(&s->tallies[number - 1], hand, &batch->rows,
                                 (const uint32_t *)batch->groups.data, batch->group_count)
                  : KINGEST_OK;
}

static void empty_tallies(ki_stats *s) {
    for (size_t i = 0; i < s->tally_count; i++)
        ki_tally_free(&s->tallies[i]);
}

static kingest_status read_table(ki_stats *s, kingest_error *err) {
    size_t tasks = s->tally_count + 2;
    KI_TRY(ki_inspector_run(&s->inspector, 1, 0, do_task, s, err));
    for (const ki_numbered_rows *batch; (batch = batch_of(s, ++s->round))->rows.rows;) {
        if (!s->overflowed && batch->group_count > s->most_slots) {
            s->overflowed = true;
            empty_tallies(s);
        }
        KI_TRY(ki_inspector_run(&s->inspector, tasks, tasks * batch->rows.rows, do_task, s, err));
    }
    return KINGEST_OK;
}

static bool is_key(const ki_grouping *grouping, size_t column) {
    for (size_t i = 0; i < grouping->key_count; i++)
        if (grouping->keys[i].column == column)
            return true;
    return false;
}

static kingest_status make_tallies(ki_stats *s, kingest_error *err) {
    const kingest_options *options = s->inspector.options;
    if (!(s->tallies = calloc(s->table.picked_count, sizeof *s->tallies)))
        return ki_out_of_memory(err);
    size_t slot_size = 1;
    for (size_t i = 0; i < s->table.picked_count; i++) {
        size_t column = s->table.picked[i];
        bool alone = s->table.picked_count == s->grouping.key_count; /* keys, and nothing else */
        if (!options->columns.count && !alone && is_key(&s->grouping, column))
            continue;
        s->tallies[s->tally_count] = (ki_tally){column, .field = &s->table.columns[column]};
        slot_size += ki_tally_slot_size(&s->tallies[s->tally_count++]);
    }
    s->most_slots = KI_MAX(1, (options->memory ? options->memory : DEFAULT_MEMORY) / slot_size);
    return KINGEST_OK;
}

/* Without keys there is one group, even of no rows. */
static kingest_status order_groups(ki_stats *s, kingest_error *err) {
    size_t count = ki_grouping_count(&s->grouping);
    const uint64_t *rows = ki_counts_up_to(&s->row_counts, count);
    if (!rows || !(s->order = ki_grouping_order(&s->grouping)))
        return ki_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        s->order[s->group_count] = s->order[i];
        s->group_count += rows[s->order[i]] || !s->grouping.key_count;
    }
    return KINGEST_OK;
}

kingest_status ki_stats_open(ki_stats *stats, const char *table, kingest_strings by,
                             const kingest_options *options, kingest_error *err) {
    *stats = (ki_stats){0};
    KI_TRY(ki_inspector_init(&stats->inspector, options, err));
    KI_TRY(ki_stored_open(&stats->table, table, stats->inspector.options->columns, err));
    KI_TRY(ki_grouping_init(&stats->grouping, &stats->table, by, err));
    KI_TRY(make_tallies(stats, err));
    KI_TRY(read_table(stats, err));
    return order_groups(stats, err);
}

kingest_status ki_stats_next_window(ki_stats *stats, size_t last, kingest_error *err) {
    stats->first = stats->end;
    stats->end = KI_MIN(last, stats->first + stats->most_slots);
    if (!stats->overflowed)
        return KINGEST_OK;
    empty_tallies(stats);
    free(stats->window_slots);
    stats->window_slots = calloc(ki_grouping_count(&stats->grouping), sizeof *stats->window_slots);
    if (!stats->window_slots)
        return ki_out_of_memory(err);
    for (size_t place = stats->first; place < stats->end; place++)
        stats->window_slots[stats->order[place]] = (uint32_t)ki_stats_slot(stats, place);
    KI_TRY(ki_stored_rewind(&stats->table, err));
    return read_table(stats, err);
}

void ki_stats_prefetch(const ki_stats *stats, size_t first, size_t count) {
    for (size_t place = first; place < first + count; place++) {
        __builtin_prefetch((const uint64_t *)stats->row_counts.data + stats->order[place]);
        for (size_t i = 0; i < stats->tally_count; i++)
            ki_tally_prefetch(&stats->tallies[i], ki_stats_slot(stats, place));
    }
}

void ki_stats_close(ki_stats *stats) {
    empty_tallies(stats);
    for (size_t i = 0; i < KI_COUNT(stats->batches); i++) {
        ki_row_group_free(&stats->batches[i].rows);
        ki_buffer_free(&stats->batches[i].groups);
    }
    ki_buffer_free(&stats->row_counts);
    free(stats->window_slots);
    free(stats->order);
    free(stats->tallies);
    ki_grouping_free(&stats->grouping);
    ki_stored_close(&stats->table);
    ki_inspector_free(&stats->inspector);
}
