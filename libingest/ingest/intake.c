#include "ingest/intake.h"

#include <stdlib.h>

#define USUAL_BLOCK (256 * KI_KIB)
#define LARGEST_BLOCK (2 * KI_MIB)
#define ROWS_WORTH_A_VECTOR 256
#define MOST_COLUMNS_IN_A_SMALL_GROUP 256
#define COLUMNS_WITHIN_BUDGET 2500
#define MOST_ROWS_IN_A_GROUP KI_MIB

/* The block in a thread's hands. */
typedef struct {
    ki_row_place place;
    ki_row_counts selected;
} turn;

/* A limit must count the rows in order. Without one, they are selected on any thread. */
static kingest_status next_block(ki_flow *p, ki_worker *worker, turn *t) {
    ki_block *block = &worker->block;
    KI_TRY(ki_watch_check(p->crew->watch, &worker->err));
    if (p->crew->failed)
        return ki_fail(&worker->err, KINGEST_ECANCELLED, "another member failed");
    KI_TRY(ki_csv_next(&p->reader, p->block_size, block, &worker->err));
    if (!p->place.first_row && ki_block_rows(block))
        p->place.salt = ki_rows_salt(block);
    t->place = p->place;
    p->place.first_row += ki_block_rows(block);
    if (!p->crew->settings->options.limit)
        return KINGEST_OK;
    size_t size = block->text.size;
    KI_TRY(ki_rows_select(worker, p->crew->settings, p->shard, t->place, &t->selected));
    p->place.quota -= ki_block_rows(block);
    t->selected.limited &= !p->reader.ended || block->text.size < size;
    return KINGEST_OK;
}

static kingest_status read_block(ki_flow *p, ki_worker *worker, turn *t) {
    p->reading = true;
    pthread_mutex_unlock(&p->lock);
    kingest_status status = next_block(p, worker, t);
    pthread_mutex_lock(&p->lock);
    p->reading = false;
    const ki_replay *replay = p->replay;
    bool lost = p->crew->staging && !p->storing;
    if (p->reader.quotes_are_text)
        p->end = KI_PASS_QUOTES_ARE_TEXT;
    else if (!p->reader.ended && p->sample)
        p->end = KI_PASS_SAMPLED;
    else if (!p->reader.ended && lost && !replay->overrun &&
             replay->position + 2 * p->block_size > KI_REPLAY_SIZE)
        p->end = KI_PASS_CUT_SHORT;
    p->ended = p->reader.ended || !p->place.quota || p->end != KI_PASS_WHOLE;
    pthread_cond_broadcast(&p->changed);
    return status;
}

static void take_lessons(ki_flow *p, ki_worker *worker, const ki_batch *batch) {
    const ki_lesson *lessons = (const ki_lesson *)worker->lessons.data;
    for (size_t column = 0; column < p->columns; column++) {
        ki_evidence *evidence = &p->shard->evidence[column];
        ki_evidence_add(evidence, &lessons[column].evidence);
        if ((evidence->losses & KI_RESPELLED) && ki_surely_text(evidence->facts))
            p->storing = false;
    }
    ki_row_counts_add(&p->shard->rows, &batch->rows);
}

/* The finish counts exactly. This spares the rest of a download that is bound to be refused. */
static kingest_status count_keys(ki_flow *p, ki_worker *worker) {
    for (size_t i = 0; i < worker->key_count; i++)
        if (ki_set_add(&p->keys, (ki_span){worker->keys.data + 8 * i, 8}) == KI_NOT_IN_SET)
            return ki_out_of_memory(&worker->err);
    if (p->keys.count <= KI_MOST_PARTITIONS)
        return KINGEST_OK;
    return ki_fail(&worker->err, KINGEST_EUSAGE,
                   "%s: --partition-by finds over 10,000 values, which is the limit. Add "
                   "--partitions N for N hash buckets",
                   p->shard->path);
}

static kingest_status make_batch(ki_flow *p, ki_worker *worker, turn *t, ki_arena *arena,
                                 ki_batch **out) {
    const ki_settings *settings = p->crew->settings;
    KI_TRY(ki_csv_split_late(&p->reader, &worker->block, &worker->err));
    if (!settings->options.limit)
        KI_TRY(ki_rows_select(worker, settings, p->shard, t->place, &t->selected));
    KI_TRY(ki_batch_make(worker, settings, p->shard, t->selected, arena, out));
    ki_watch_advance(p->crew->watch, 0, (int64_t)(*out)->rows.kept);
    worker->key_count = 0;
    return p->shard->key_count && !settings->options.partitions
               ? ki_rows_sample_keys(worker, p->shard)
               : KINGEST_OK;
}

static kingest_status type_block(ki_flow *p, ki_worker *worker, turn *t) {
    size_t slot = ki_flow_slot(p, p->filling);
    ki_group *g = &p->groups[slot];
    ki_batch *batch = NULL;
    size_t index = ki_group_batch_count(g);
    ki_buffer_append(&g->batches, &batch, sizeof(ki_batch *));
    ki_lesson *lessons =
        (ki_lesson *)ki_buffer_reserve(&worker->lessons, p->columns * sizeof *lessons);
    if (!lessons || g->batches.failed)
        return ki_out_of_memory(&worker->err);
    for (size_t column = 0; column < p->columns; column++) {
        const ki_evidence *evidence = &p->shard->evidence[column];
        lessons[column].known = evidence->facts;
        lessons[column].count_odd = ki_evidence_wants_counts(evidence);
        lessons[column].want_odd_line =
            !evidence->odd_line || evidence->odd_line > worker->block.first_line;
    }
    size_t rows = ki_block_rows(&worker->block) + worker->block.unsplit; /* at most */
    g->typing++;
    g->rows += rows;
    g->text_size += worker->block.text.size;
    /* Later blocks may take far more than the first, so what they really take also ends a group. */
    if (p->ended || !p->storing || g->rows >= MOST_ROWS_IN_A_GROUP ||
        (double)(g->text_size + worker->block.text.size) * p->memory_per_byte >
            (double)p->group_size ||
        g->memory >= p->group_size + p->group_size / 8)
        p->filling++;
    pthread_mutex_unlock(&p->lock);

    ki_arena *arena = &worker->arenas[slot];
    size_t before = arena->used;
    kingest_status status = make_batch(p, worker, t, arena, &batch);

    pthread_mutex_lock(&p->lock);
    KI_TRY(status);
    ki_group_batches(g)[index] = batch;
    g->typing--;
    g->rows -= rows - batch->rows.kept; /* those that were filtered, or did not fit */
    g->memory += arena->used - before;
    take_lessons(p, worker, batch);
    return count_keys(p, worker);
}

static kingest_status open_group(ki_flow *p, kingest_error *err) {
    size_t slot = (size_t)__builtin_ctz(p->free_slots);
    ki_group *g = &p->groups[slot];
    p->free_slots &= p->free_slots - 1;
    p->slots[p->opened++ % KI_MOST_LANES] = slot;
    /* One more, for the --source-column. */
    if (!g->chunks && !(g->chunks = malloc((p->columns + 1) * sizeof *g->chunks)))
        return ki_out_of_memory(err);
    return KINGEST_OK;
}

void ki_intake_block(ki_flow *p, ki_worker *worker) {
    size_t block = p->blocks++;
    turn t = {0};
    kingest_status status = p->opened > p->filling ? KINGEST_OK : open_group(p, &worker->err);
    if (status == KINGEST_OK)
        status = read_block(p, worker, &t);
    if (status == KINGEST_OK)
        status = type_block(p, worker, &t);
    ki_flow_record(p, status, worker, block);
}

kingest_status ki_intake_start(ki_flow *p) {
    const ki_settings *settings = p->crew->settings;
    ki_worker *worker = &p->crew->workers[p->thread];
    size_t scale = KI_MIN(16, 1 + (p->columns - 1) / COLUMNS_WITHIN_BUDGET);
    size_t head = KI_MIB - KI_MIN(KI_MIB - 1, p->shard->layout.data_offset);
    p->group_size = KI_MIN(settings->group_size * scale, 1024 * KI_MIB);
    /* Less memory is quicker to fault in and to pass over, while chunks are still long enough. */
    if (p->columns <= MOST_COLUMNS_IN_A_SMALL_GROUP)
        p->group_size = KI_MIN(p->group_size, settings->window_size / 2 + 1);
    p->group_size -= p->columns > 2000 ? p->group_size / 4 : 0; /* leaves room for the survey */
    p->block_size = p->sample              ? head
                    : settings->block_size ? settings->block_size
                                           : KI_MIN(USUAL_BLOCK, p->group_size);
    pthread_mutex_lock(&p->lock);
    ki_intake_block(p, worker);
    pthread_mutex_unlock(&p->lock);
    KI_TRY(p->status);
    if (p->storing && !p->ended && !p->replay->overrun && ki_shard_lost_spelling(p->shard)) {
        p->end = KI_PASS_CUT_SHORT; /* 1.250 came before a column of decimal commas */
        p->ended = true;
    }
    if (p->shard->examples && ki_batch_take_examples(worker, p->shard) != KINGEST_OK)
        return ki_out_of_memory(p->err);
    size_t text_size = worker->block.text.size + 1, rows = p->place.first_row + 1;
    size_t wanted = KI_MIN(text_size / rows * ROWS_WORTH_A_VECTOR, LARGEST_BLOCK * scale);
    size_t overhead = p->columns * sizeof(ki_vector);
    if (!settings->block_size)
        p->block_size = KI_MIN(KI_MAX(wanted, USUAL_BLOCK), p->group_size);
    p->memory_per_byte = (double)(p->groups[p->thread].memory - overhead) / (double)text_size +
                         (double)overhead / (double)p->block_size;
    return KINGEST_OK;
}
