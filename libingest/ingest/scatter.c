#include "ingest/scatter.h"

#include <stdlib.h>

#include "ingest/carve.h"
#include "ingest/census.h"

enum { ROW_OVERHEAD = 24 }; /* to sort it */

#define FRAMES_SIZE (2 * KI_MIB) /* of vectors that are packed together, while in the cache */

typedef struct {
    ki_spill spill;
    size_t bin;
    size_t number; /* as they were started */
    uint64_t rows_before;
} window;

typedef struct {
    size_t partitions;
    size_t window; /* the number of its last, + 1 */
} bin;

typedef struct {
    size_t *bin_of; /* for each partition */
    bin *bins;
    window *windows;
    size_t window_count;
} scatter;

/* One group's rows for one bin. */
typedef struct {
    ki_stretch rows; /* its number is the bin's */
    ki_spill_block block;
} share;

static void plan_bins(const ki_finisher *f, scatter *s) {
    double row_size = (double)f->typed_size / (double)f->table->rows.kept + ROW_OVERHEAD,
           filled = 0;
    /* Sizes are estimates, and blocks have headers. A small table is still shared among threads. */
    double room = KI_MIN((double)f->crew->settings->window_size * 0.6,
                         KI_MAX((double)f->table->rows.kept * row_size / 8, (double)KI_MIB));
    size_t most = ki_slices_at_once(f->parts.footer.field_count);
    for (size_t partition = 0, last = 0; partition < f->partition_count; partition++) {
        double size = (double)f->partition_rows[partition] * row_size;
        if (partition && (filled + size > room || s->bins[last].partitions == most)) {
            last++;
            filled = 0;
        }
        filled += size;
        s->bin_of[partition] = last;
        s->bins[last].partitions++;
    }
}

static size_t find_shares(const scatter *s, const ki_arranger *arranger, share *shares) {
    size_t count = 0;
    for (size_t i = 0; i < arranger->stretch_count; i++) {
        ki_stretch rows = arranger->stretches[i];
        rows.number = (uint32_t)s->bin_of[rows.number];
        if (count && shares[count - 1].rows.number == rows.number)
            shares[count - 1].rows.rows += rows.rows;
        else
            shares[count++] = (share){.rows = rows};
    }
    return count;
}

/* Takes every share of a column, as the next of the vectors that wait to be packed. */
static kingest_status split_column(ki_finish_hand *hand, const ki_column *column,
                                   const share *shares, size_t count) {
    ki_worker *worker = hand->worker;
    ki_vector *vectors = (ki_vector *)ki_buffer_reserve(&hand->slices, count * sizeof *vectors);
    bool taken = vectors && ki_arranger_load(&hand->arranger, column);
    for (size_t i = 0; i < count && taken; i++)
        taken = ki_arranger_take(&hand->arranger, shares[i].rows.first, shares[i].rows.rows,
                                 &worker->arenas[1], &vectors[i]);
    hand->slices.size += count * sizeof *vectors;
    return taken ? KINGEST_OK : ki_out_of_memory(&worker->err);
}

static kingest_status pack_waiting(ki_finish_hand *hand, share *shares, size_t count) {
    ki_worker *worker = hand->worker;
    const ki_vector *waiting = (const ki_vector *)hand->slices.data;
    for (size_t i = 0, all = hand->slices.size / sizeof *waiting; i < count; i++)
        KI_TRY(ki_spill_pack(&hand->spiller, waiting + i, all / count, count, &worker->arenas[0],
                             &shares[i].block, &worker->err));
    hand->slices.size = 0;
    ki_arena_reset(&worker->arenas[1]);
    return KINGEST_OK;
}

static kingest_status spill_share(const ki_finisher *f, scatter *s, share *next,
                                  kingest_error *err) {
    bin *b = &s->bins[next->rows.number];
    window *last = b->window ? &s->windows[b->window - 1] : NULL;
    if (!last ||
        last->spill.size + next->block.size + (last->spill.rows + next->block.rows) * ROW_OVERHEAD >
            f->crew->settings->window_size) {
        window fresh = {.bin = next->rows.number, .number = s->window_count};
        if (last && b->partitions == 1)
            fresh.rows_before = last->rows_before + last->spill.rows;
        if (!(last = KI_ADD(s->windows, s->window_count)))
            return ki_out_of_memory(err);
        *last = fresh;
        b->window = s->window_count;
        if (!(last->spill.path = ki_format("%s.spill-%zu", f->parts.root, fresh.number)))
            return ki_out_of_memory(err);
    }
    return ki_spill_append(&last->spill, &next->block, err);
}

/* A block's first column is its rows' partitions. */
static kingest_status spill_group(ki_finish_task *task) {
    const ki_finisher *f = task->finisher;
    ki_finish_hand *hand = task->hand;
    ki_worker *worker = hand->worker;
    ki_vector numbers;
    KI_TRY(ki_sort_group(task, &numbers));
    share *shares =
        ki_arena_alloc(&worker->arenas[0], hand->arranger.stretch_count * sizeof *shares);
    if (!shares)
        return ki_out_of_memory(&worker->err);
    size_t count = find_shares(task->shared, &hand->arranger, shares);
    ki_column column = ki_column_of(&numbers, 1, numbers.type);
    KI_TRY(split_column(hand, &column, shares, count));
    for (size_t i = 0, columns = f->parts.footer.field_count; i < columns; i++) {
        KI_TRY(ki_task_read(task, f->stored[i], &column));
        KI_TRY(split_column(hand, &column, shares, count));
        if (i + 1 == columns || worker->arenas[1].used + hand->slices.size >= FRAMES_SIZE)
            KI_TRY(pack_waiting(hand, shares, count));
    }
    KI_TRY(ki_await_turn(task));
    for (size_t i = 0; i < count; i++)
        KI_TRY(spill_share(f, task->shared, &shares[i], &worker->err));
    return KINGEST_OK;
}

static ki_column first_column(ki_spiller *spiller) {
    ki_spill_rewind(spiller);
    return ki_spill_next(spiller, KI_INT32);
}

static kingest_status read_spilled(ki_finish_task *task, size_t stored, ki_column *out) {
    if (!stored)
        first_column(&task->hand->spiller);
    *out = ki_spill_next(&task->hand->spiller, task->finisher->parts.footer.fields[stored].type);
    return KINGEST_OK;
}

static kingest_status carve_window(ki_finish_task *task) {
    const ki_finisher *f = task->finisher;
    ki_finish_hand *hand = task->hand;
    const window *w = &((const scatter *)task->shared)->windows[task->number];
    KI_TRY(ki_spill_load(&hand->spiller, &w->spill, &hand->worker->err));
    ki_column numbers = first_column(&hand->spiller);
    if (!ki_arranger_sort(&hand->arranger, &numbers, f->partition_count))
        return ki_out_of_memory(&hand->worker->err);
    size_t most_rows = w->spill.rows * f->crew->settings->group_size / w->spill.size + 1;
    return ki_carve(task, &(ki_sorted_rows){w->rows_before, most_rows, read_spilled});
}

static int by_bin(const void *left, const void *right) {
    const window *a = left, *b = right;
    return a->bin != b->bin ? (a->bin < b->bin ? -1 : 1) : (a->number < b->number ? -1 : 1);
}

static void end_decoding(ki_crew *crew) {
    for (ki_worker *worker = crew->workers; worker < crew->workers + crew->settings->threads;
         worker++) {
        ki_arena_reset(&worker->scratch);
        ki_buffer_free(&worker->bytes);
    }
    ki_pool_free(&crew->scratch_pool);
}

static kingest_status run_steps(ki_finisher *f, scatter *s, kingest_error *err) {
    plan_bins(f, s);
    KI_TRY(ki_run_on_groups(f, 0, f->group_count, true, spill_group, s, err));
    end_decoding(f->crew);
    qsort(s->windows, s->window_count, sizeof *s->windows, by_bin);
    return ki_run_tasks(f, s->window_count, carve_window, s, err);
}

kingest_status ki_scatter(ki_finisher *f, kingest_error *err) {
    scatter s = {.bin_of = calloc(f->partition_count, sizeof *s.bin_of),
                 .bins = calloc(f->partition_count, sizeof *s.bins)};
    kingest_status status = s.bin_of && s.bins ? run_steps(f, &s, err) : ki_out_of_memory(err);
    for (size_t i = 0; i < s.window_count; i++)
        free(s.windows[i].spill.path);
    free(s.windows);
    free(s.bins);
    free(s.bin_of);
    return status;
}
