#include "ingest/census.h"

#include <stdlib.h>

#include "base/crc.h"
#include "base/files.h"
#include "column/print.h"
#include "ingest/carve.h"

enum { MEMO_SIZE = 1 << 15 };

/* The keys of one row group. Each key in turn lengthens every row's trail. */
typedef struct {
    ki_finish_task *task;
    size_t rows;
    uint32_t *numbers; /* of each row's trail; for buckets, its hash */
    ki_set trails;
    ki_buffer text;
} tally;

static kingest_status too_many(const ki_table *table, kingest_error *err) {
    return ki_fail(err, KINGEST_EUSAGE,
                   "%s: --partition-by would make over %d folders. Add --partitions 100 to spread "
                   "the keys over that many",
                   table->planned->name, KI_MOST_PARTITIONS);
}

static kingest_status add_trail(const ki_table *table, ki_set *trails, ki_span trail,
                                uint32_t *number, kingest_error *err) {
    size_t added = ki_set_add(trails, trail);
    *number = (uint32_t)added;
    if (added == KI_NOT_IN_SET)
        return ki_out_of_memory(err);
    return added < KI_MOST_PARTITIONS ? KINGEST_OK : too_many(table, err);
}

/* An index past the dictionary's entries is a null. */
static kingest_status lengthen(tally *t, const ki_set *before, ki_type type, uint32_t index,
                               uint32_t *number) {
    ki_worker *worker = t->task->hand->worker;
    const ki_dictionary *dictionary = &worker->encoder.dictionary;
    char printed[KI_LONGEST_VALUE];
    ki_span value = {printed, 0}, start = before->count ? ki_set_key(before, *number) : value;
    if (index < dictionary->count && ki_type_is_text(type))
        value = ((const ki_span *)dictionary->entries.data)[index];
    else if (index < dictionary->count)
        value.size =
            ki_print_value(type, ((const ki_value *)dictionary->entries.data)[index], printed);
    t->text.size = 0;
    ki_buffer_append(&t->text, start.data, start.size);
    ki_hive_append_step(&t->text, value);
    KI_TRY(ki_buffer_check(&t->text, &worker->err));
    return add_trail(t->task->finisher->table, &t->trails, (ki_span){t->text.data, t->text.size},
                     number, &worker->err);
}

static kingest_status follow_key(tally *t, const ki_set *before, const ki_column *key) {
    ki_worker *worker = t->task->hand->worker;
    ki_dictionary *dictionary = &worker->encoder.dictionary;
    bool built;
    KI_TRY(ki_dictionary_build(dictionary, key, key->count, &built, &worker->err));
    if (dictionary->count > KI_MOST_PARTITIONS)
        return too_many(t->task->finisher->table, &worker->err);
    /* Where a trail and a value led before. It spares all but a few rows the text. */
    struct {
        uint32_t pair; /* + 1 */
        uint32_t number;
    } *memo = ki_arena_alloc(&worker->scratch, MEMO_SIZE * sizeof *memo);
    if (!memo)
        return ki_out_of_memory(&worker->err);
    memset(memo, 0, MEMO_SIZE * sizeof *memo);
    const uint32_t *indices = (const uint32_t *)dictionary->indices.data;
    uint32_t *number = t->numbers, null = (uint32_t)dictionary->count;
    for (const ki_vector *v = key->vectors; v < key->vectors + key->vector_count; v++) {
        for (size_t row = 0; row < v->rows; row++, number++) {
            uint32_t index = ki_vector_has_value(v, row) ? *indices++ : null;
            uint32_t pair = *number * (null + 1) + index + 1, at = pair % MEMO_SIZE;
            if (memo[at].pair != pair) {
                KI_TRY(lengthen(t, before, key->type, index, number));
                memo[at].pair = pair;
                memo[at].number = *number;
            }
            *number = memo[at].number;
        }
    }
    return KINGEST_OK;
}

/* By the value's text, so that a key has one bucket in every table, whatever its type there. */
static kingest_status hash_key(tally *t, const ki_column *key) {
    ki_worker *worker = t->task->hand->worker;
    uint32_t *hash = t->numbers;
    for (const ki_vector *v = key->vectors; v < key->vectors + key->vector_count; v++) {
        ki_value *values = (ki_value *)ki_buffer_reserve(&t->text, v->count * sizeof *values);
        if (!values)
            return ki_out_of_memory(&worker->err);
        if (!ki_type_is_text(key->type))
            ki_vector_get_values(v, values);
        for (size_t row = 0, i = 0; row < v->rows; row++, hash++) {
            if (!ki_vector_has_value(v, row))
                continue;
            char printed[KI_LONGEST_VALUE];
            ki_span text = ki_type_is_text(key->type)
                               ? ki_vector_text(v, i)
                               : (ki_span){printed, ki_print_value(key->type, values[i], printed)};
            *hash = ki_crc32(*hash, text.data, text.size);
            i++;
        }
    }
    return KINGEST_OK;
}

static kingest_status read_keys(tally *t, uint32_t buckets) {
    const ki_table *table = t->task->finisher->table;
    for (size_t i = 0; i < table->key_count; i++) {
        ki_column key;
        KI_TRY(ki_task_read(t->task, table->keys[i], &key));
        ki_set before = t->trails;
        t->trails = (ki_set){0};
        kingest_status status = buckets ? hash_key(t, &key) : follow_key(t, &before, &key);
        ki_set_free(&before);
        KI_TRY(status);
    }
    for (size_t row = 0; buckets && row < t->rows; row++)
        t->numbers[row] %= buckets;
    return KINGEST_OK;
}

/* Turns the group's own numbers into the table's. */
static kingest_status record(tally *t, uint32_t *highest_so_far) {
    ki_finisher *f = t->task->finisher;
    ki_worker *worker = t->task->hand->worker;
    uint32_t *partitions = ki_arena_alloc(&worker->scratch, t->trails.count * sizeof *partitions);
    uint16_t *narrow = ki_arena_alloc(&worker->scratch, t->rows * sizeof *narrow);
    if (!partitions || !narrow)
        return ki_out_of_memory(&worker->err);
    for (size_t i = 0; i < t->trails.count; i++)
        KI_TRY(add_trail(f->table, &f->hive.trails, ki_set_key(&t->trails, i), &partitions[i],
                         &worker->err));
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t row = 0; row < t->rows; row++) {
        uint32_t partition = t->trails.count ? partitions[t->numbers[row]] : t->numbers[row];
        f->partition_rows[partition]++;
        narrow[row] = (uint16_t)partition;
        lowest = KI_MIN(lowest, partition);
        highest = KI_MAX(highest, partition);
    }
    /* A group of very many partitions would be carved by one thread alone. */
    f->in_order &=
        lowest >= *highest_so_far && highest - lowest < ki_slices_at_once(f->table->column_count);
    *highest_so_far = highest;
    return ki_write_all(f->numbers_fd, narrow, t->rows * sizeof *narrow, f->numbers_path,
                        &worker->err);
}

static kingest_status count_group(ki_finish_task *task) {
    ki_worker *worker = task->hand->worker;
    tally t = {task, .rows = ki_staged_rows(&task->hand->staged, task->group)};
    t.numbers = (uint32_t *)ki_buffer_reserve(&task->hand->numbers, t.rows * sizeof *t.numbers);
    if (!t.numbers)
        return ki_out_of_memory(&worker->err);
    memset(t.numbers, 0, t.rows * sizeof *t.numbers);
    kingest_status status =
        read_keys(&t, (uint32_t)task->finisher->crew->settings->options.partitions);
    if (status == KINGEST_OK)
        status = ki_await_turn(task);
    if (status == KINGEST_OK)
        status = record(&t, task->shared);
    ki_set_free(&t.trails);
    ki_buffer_free(&t.text);
    return status;
}

kingest_status ki_take_census(ki_finisher *f, kingest_error *err) {
    f->partition_rows = calloc(KI_MOST_PARTITIONS, sizeof *f->partition_rows);
    f->numbers_path = ki_format("%s.partitions", f->parts.root);
    if (!f->partition_rows || !f->numbers_path)
        return ki_out_of_memory(err);
    KI_TRY(
        ki_open_taking(strdup(f->numbers_path), O_RDWR | O_CREAT | O_TRUNC, &f->numbers_fd, err));
    uint32_t highest = 0;
    KI_TRY(ki_run_on_groups(f, 0, f->group_count, false, count_group, &highest, err));
    uint64_t buckets = f->crew->settings->options.partitions;
    f->partition_count = buckets ? buckets : f->hive.trails.count;
    return KINGEST_OK;
}

kingest_status ki_sort_group(ki_finish_task *task, ki_vector *numbers) {
    const ki_finisher *f = task->finisher;
    ki_finish_hand *hand = task->hand;
    uint32_t rows = (uint32_t)ki_staged_rows(&hand->staged, task->group), width = sizeof(uint16_t);
    size_t size = (size_t)rows * width;
    void *values = ki_buffer_reserve(&hand->numbers, size);
    if (!values)
        return ki_out_of_memory(&hand->worker->err);
    if (f->numbers_path)
        KI_TRY(ki_read_at(f->numbers_fd, values, size, ki_first_row(f, task->number) * width,
                          f->numbers_path, &hand->worker->err));
    else
        memset(values, 0, size);
    *numbers = (ki_vector){rows, rows, KI_INT32, width, .values = values};
    ki_column column = ki_column_of(numbers, 1, KI_INT32);
    return ki_arranger_sort(&hand->arranger, &column, f->partition_count)
               ? KINGEST_OK
               : ki_out_of_memory(&hand->worker->err);
}
