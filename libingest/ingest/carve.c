#include "ingest/carve.h"

#include "ingest/census.h"

/* Few enough to stay in the cache, and for pages to end near their size. */
enum { VECTOR_ROWS = 2048 };

/* The rows of one row group to be. */
typedef struct {
    ki_stretch rows;
    bool starts_part;
} slice;

/* The first row of a partition, from `row` on, that must start a part. */
static uint64_t next_cut(const ki_finisher *f, uint64_t row) {
    const kingest_options *options = &f->crew->settings->options;
    uint64_t each = options->part_rows, count = options->partitions, total = f->table->rows.kept;
    if (each)
        return row % each ? row - row % each + each : row;
    if (!count || options->partition_by.count || !row)
        return row ? UINT64_MAX : 0;
    uint64_t part = (row - 1) * count / total + 1;
    return (part * total + count - 1) / count;
}

static void cut_stretch(const ki_finisher *f, ki_stretch rest, uint64_t row, size_t most_rows,
                        ki_buffer *slices) {
    while (rest.rows) {
        size_t rows = KI_MIN(rest.rows, next_cut(f, row + 1) - row);
        size_t shares = (rows - 1) / most_rows + 1;
        slice next = {rest, next_cut(f, row) == row};
        next.rows.rows = (uint32_t)((rows - 1) / shares + 1);
        ki_buffer_append(slices, &next, sizeof next);
        rest.first += next.rows.rows;
        rest.rows -= next.rows.rows;
        row += next.rows.rows;
    }
}

static kingest_status encode_slice(ki_finish_hand *hand, ki_stretch rows, ki_encoded_chunk *out) {
    ki_worker *worker = hand->worker;
    ki_arena *arena = &worker->arenas[1];
    if (arena->used > 64 * KI_KIB) /* not each time, as it takes a lock */
        ki_arena_reset(arena);
    size_t count = (rows.rows - 1) / VECTOR_ROWS + 1;
    ki_vector *vectors = ki_arena_alloc(arena, count * sizeof *vectors);
    bool taken = vectors != NULL;
    for (size_t i = 0, done = 0; i < count && taken; i++, done += VECTOR_ROWS)
        taken = ki_arranger_take(&hand->arranger, rows.first + done,
                                 KI_MIN(VECTOR_ROWS, rows.rows - done), arena, &vectors[i]);
    if (!taken)
        return ki_out_of_memory(&worker->err);
    ki_column column = ki_column_of(vectors, count, vectors->type);
    return ki_encode_chunk(&worker->encoder, &column, &worker->arenas[0], out, &worker->err);
}

/* A part ends at whichever row group leaves it nearest to its size. */
static kingest_status write_slice(ki_finish_task *task, slice s, ki_encoded_chunk *chunks) {
    ki_parts *parts = &task->finisher->parts;
    kingest_error *err = &task->hand->worker->err;
    uint64_t size = 0;
    for (size_t i = 0; i < parts->footer.field_count; i++)
        size += chunks[i].chunk.size;
    KI_TRY(ki_await_turn(task));
    if (s.starts_part || !ki_parts_have_room(parts, s.rows.number, size / 2, 1))
        KI_TRY(ki_parts_start(parts, s.rows.number, NULL, NULL, err));
    return ki_parts_add_group(parts, chunks, task->hand->staged.fd, err);
}

static kingest_status carve_slices(ki_finish_task *task, const ki_sorted_rows *rows,
                                   const slice *slices, size_t count) {
    ki_finish_hand *hand = task->hand;
    ki_worker *worker = hand->worker;
    size_t columns = task->finisher->parts.footer.field_count;
    ki_arena_reset(&worker->arenas[0]);
    ki_encoded_chunk *chunks = ki_arena_alloc(&worker->arenas[0], count * columns * sizeof *chunks);
    if (!chunks)
        return ki_out_of_memory(&worker->err);
    for (size_t i = 0; i < columns; i++) {
        KI_TRY(ki_watch_check(task->finisher->crew->watch, &worker->err));
        ki_column column;
        KI_TRY(rows->read(task, i, &column));
        if (!ki_arranger_load(&hand->arranger, &column))
            return ki_out_of_memory(&worker->err);
        for (size_t k = 0; k < count; k++)
            KI_TRY(encode_slice(hand, slices[k].rows, &chunks[k * columns + i]));
    }
    for (size_t k = 0; k < count; k++) {
        KI_TRY(ki_watch_check(task->finisher->crew->watch, &worker->err));
        KI_TRY(write_slice(task, slices[k], &chunks[k * columns]));
    }
    return KINGEST_OK;
}

kingest_status ki_carve(ki_finish_task *task, const ki_sorted_rows *rows) {
    ki_finish_hand *hand = task->hand;
    hand->slices.size = 0;
    for (size_t i = 0; i < hand->arranger.stretch_count; i++)
        cut_stretch(task->finisher, hand->arranger.stretches[i], i ? 0 : rows->rows_before,
                    rows->most_rows, &hand->slices);
    KI_TRY(ki_buffer_check(&hand->slices, &hand->worker->err));
    const slice *slices = (const slice *)hand->slices.data;
    size_t count = hand->slices.size / sizeof *slices;
    size_t at_once = ki_slices_at_once(task->finisher->parts.footer.field_count);
    for (size_t done = 0; done < count; done += at_once)
        KI_TRY(carve_slices(task, rows, slices + done, KI_MIN(at_once, count - done)));
    return KINGEST_OK;
}

/* A chunk that needs no mending is left without pages, at its staged offset. */
static kingest_status mend_group(ki_finish_task *task, ki_encoded_chunk **out) {
    const ki_staged *staged = &task->hand->staged;
    ki_worker *worker = task->hand->worker;
    size_t count = task->finisher->table->column_count;
    ki_encoded_chunk *chunks = *out = ki_arena_alloc(&worker->arenas[0], count * sizeof *chunks);
    if (!chunks)
        return ki_out_of_memory(&worker->err);
    for (size_t i = 0; i < count; i++) {
        if (ki_staged_lags(staged, task->group, i))
            KI_TRY(ki_staged_mend(staged, worker, task->group, i, &worker->arenas[0], &chunks[i]));
        else
            chunks[i] = (ki_encoded_chunk){.chunk = *ki_staged_chunk(staged, task->group, i)};
    }
    return KINGEST_OK;
}

kingest_status ki_copy_group(ki_finish_task *task) {
    ki_encoded_chunk *chunks;
    KI_TRY(mend_group(task, &chunks));
    KI_TRY(ki_await_turn(task));
    return ki_parts_add_group(&task->finisher->parts, chunks, task->hand->staged.fd,
                              &task->hand->worker->err);
}

static kingest_status read_staged(ki_finish_task *task, size_t stored, ki_column *out) {
    return ki_task_read(task, task->finisher->stored[stored], out);
}

kingest_status ki_carve_group(ki_finish_task *task) {
    const ki_finisher *f = task->finisher;
    uint64_t first = ki_first_row(f, task->number), end = f->group_ends[task->number];
    if (!f->table->key_count && next_cut(f, first + 1) >= end) {
        ki_encoded_chunk *chunks;
        KI_TRY(mend_group(task, &chunks));
        return write_slice(task, (slice){.starts_part = next_cut(f, first) == first}, chunks);
    }
    ki_vector numbers;
    KI_TRY(ki_sort_group(task, &numbers));
    for (size_t earlier = 0; earlier < task->hand->arranger.stretches->number; earlier++)
        first -= f->partition_rows[earlier];
    return ki_carve(task, &(ki_sorted_rows){first, numbers.rows, read_staged});
}
