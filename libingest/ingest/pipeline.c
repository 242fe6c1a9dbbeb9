#include "ingest/pipeline.h"

#include <stdlib.h>

#include "base/set.h"
#include "csv/reader.h"
#include "ingest/light.h"
#include "ingest/rows.h"

#define USUAL_BLOCK (256 * KI_KIB)
#define LARGEST_BLOCK (2 * KI_MIB)
#define ROWS_WORTH_A_VECTOR 256
#define COLUMNS_WITHIN_BUDGET 2500
#define MOST_ROWS_IN_A_GROUP KI_MIB
#define CELLS_WORTH_A_TASK (256 * KI_KIB)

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
} pipeline;

static size_t slot_of(const pipeline *p, size_t group) {
    return p->slots[group % KI_MOST_LANES];
}

/* The tasks are called with the lock, and let go of it while they work. */

/* Of several errors the one in the earliest block is told, as it would be with one thread. */
static void record(pipeline *p, kingest_status status, const ki_worker *worker, size_t block) {
    if (status == KINGEST_OK || (p->status != KINGEST_OK && block >= p->failed_block))
        return;
    p->status = status;
    p->failed_block = block;
    *p->err = worker->err;
}

/* The block in a thread's hands. */
typedef struct {
    ki_row_place place;
    ki_row_counts selected;
} turn;

/* A limit must count the rows in order. Without one, they are selected on any thread. */
static kingest_status next_block(pipeline *p, ki_worker *worker, turn *t) {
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

static kingest_status read_block(pipeline *p, ki_worker *worker, turn *t) {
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

static void take_lessons(pipeline *p, ki_worker *worker, const ki_batch *batch) {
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
static kingest_status count_keys(pipeline *p, ki_worker *worker) {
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

static kingest_status make_batch(pipeline *p, ki_worker *worker, turn *t, ki_arena *arena,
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

static kingest_status type_block(pipeline *p, ki_worker *worker, turn *t) {
    size_t slot = slot_of(p, p->filling);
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

static kingest_status open_group(pipeline *p, kingest_error *err) {
    size_t slot = (size_t)__builtin_ctz(p->free_slots);
    ki_group *g = &p->groups[slot];
    p->free_slots &= p->free_slots - 1;
    p->slots[p->opened++ % KI_MOST_LANES] = slot;
    /* One more, for the --source-column. */
    if (!g->chunks && !(g->chunks = malloc((p->columns + 1) * sizeof *g->chunks)))
        return ki_out_of_memory(err);
    return KINGEST_OK;
}

static void read_and_type(pipeline *p, ki_worker *worker) {
    size_t block = p->blocks++;
    turn t = {0};
    kingest_status status = p->opened > p->filling ? KINGEST_OK : open_group(p, &worker->err);
    if (status == KINGEST_OK)
        status = read_block(p, worker, &t);
    if (status == KINGEST_OK)
        status = type_block(p, worker, &t);
    record(p, status, worker, block);
}

static void encode_columns(pipeline *p, ki_worker *worker, size_t slot) {
    ki_group *g = &p->groups[slot];
    size_t from = g->columns_taken;
    p->light = p->ended && p->opened == 1 && !p->shard->alone && ki_is_light(g);
    bool needed = p->storing && g->rows && !p->light;
    size_t to = needed ? KI_MIN(p->columns, from + 1 + CELLS_WORTH_A_TASK / g->rows) : p->columns;
    ki_lesson *lessons =
        (ki_lesson *)ki_buffer_reserve(&worker->lessons, p->columns * sizeof *lessons);
    kingest_status status = lessons ? KINGEST_OK : ki_out_of_memory(&worker->err);
    g->columns_taken = to;
    if (!from && g->rows) {
        g->survey = p->survey;
        g->first_row = p->rows_placed;
        p->rows_placed += g->rows;
    }
    if (needed && lessons) {
        for (size_t column = from; column < to; column++) {
            lessons[column].known = p->shard->evidence[column].facts;
            lessons[column].evidence.losses = p->shard->evidence[column].losses;
        }
        pthread_mutex_unlock(&p->lock);
        for (size_t column = from; column < to && status == KINGEST_OK; column++)
            status = ki_group_encode(g, p->shard, column, worker, &worker->arenas[slot]);
        pthread_mutex_lock(&p->lock);
        for (size_t column = from; column < to; column++)
            if ((p->shard->evidence[column].losses |= lessons[column].evidence.losses) &
                KI_NOT_STORED)
                p->storing = false;
    }
    g->columns_done += to - from;
    record(p, status, worker, SIZE_MAX);
}

static void empty_slot(pipeline *p, size_t slot) {
    ki_group *g = &p->groups[slot];
    for (size_t i = 0; i < p->crew->settings->threads; i++)
        ki_arena_reset(&p->crew->workers[i].arenas[slot]);
    *g = (ki_group){.batches = g->batches, .chunks = g->chunks};
    g->batches.size = 0;
}

static void write_group(pipeline *p, ki_worker *worker) {
    size_t slot = slot_of(p, p->oldest);
    if (p->storing) {
        bool light = p->light;
        p->writing = true;
        pthread_mutex_unlock(&p->lock);
        const char *source = p->crew->settings->options.source_column ? p->shard->path : NULL;
        kingest_status status = light ? ki_light_store(p->crew, &p->groups[slot], p->shard, worker)
                                      : ki_group_store(&p->groups[slot], source, &p->writer, worker,
                                                       &worker->arenas[slot]);
        pthread_mutex_lock(&p->lock);
        p->writing = false;
        record(p, status, worker, SIZE_MAX);
    }
    empty_slot(p, slot);
    p->free_slots |= 1U << slot;
    p->oldest++;
}

static bool take_task(pipeline *p, ki_worker *worker) {
    if (p->oldest < p->filling && !p->writing &&
        p->groups[slot_of(p, p->oldest)].columns_done == p->columns) {
        write_group(p, worker);
        return true;
    }
    if (!p->ended && !p->reading && (p->opened > p->filling || p->free_slots)) {
        read_and_type(p, worker);
        return true;
    }
    for (size_t number = p->oldest; number < p->filling; number++) {
        const ki_group *g = &p->groups[slot_of(p, number)];
        if (g->typing)
            break;
        if (g->columns_taken < p->columns) {
            encode_columns(p, worker, slot_of(p, number));
            return true;
        }
    }
    return false;
}

static void work(void *shared, size_t thread) {
    pipeline *p = shared;
    pthread_mutex_lock(&p->lock);
    if (thread < KI_MOST_LANES && thread != p->thread)
        p->free_slots |= 1U << thread;
    while (p->status == KINGEST_OK && !(p->ended && p->oldest == p->filling)) {
        p->busy++;
        bool worked = take_task(p, &p->crew->workers[thread]);
        p->busy--;
        if (worked)
            pthread_cond_broadcast(&p->changed);
        else
            pthread_cond_wait(&p->changed, &p->lock);
    }
    /* After a failure, the slot may still be in use, and this thread is to take it elsewhere. */
    while (p->busy)
        pthread_cond_wait(&p->changed, &p->lock);
    if (thread < KI_MOST_LANES)
        empty_slot(p, thread);
    pthread_mutex_unlock(&p->lock);
}

/* The first block goes alone: it shows how long rows are, and a small member needs no threads. */
static kingest_status start(pipeline *p) {
    const ki_settings *settings = p->crew->settings;
    ki_worker *worker = &p->crew->workers[p->thread];
    size_t scale = KI_MIN(16, 1 + (p->columns - 1) / COLUMNS_WITHIN_BUDGET);
    size_t head = KI_MIB - KI_MIN(KI_MIB - 1, p->shard->layout.data_offset);
    p->group_size = KI_MIN(settings->group_size * scale, 1024 * KI_MIB);
    p->group_size -= p->columns > 2000 ? p->group_size / 4 : 0; /* leaves room for the survey */
    p->block_size = p->sample              ? head
                    : settings->block_size ? settings->block_size
                                           : KI_MIN(USUAL_BLOCK, p->group_size);
    pthread_mutex_lock(&p->lock);
    read_and_type(p, worker);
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

static kingest_status open_stores(pipeline *p) {
    ki_crew *crew = p->crew;
    ki_survey_free(p->shard->survey);
    p->shard->survey = NULL;
    size_t stored_columns = p->columns + (crew->settings->options.source_column != NULL);
    KI_TRY(ki_segment_open(&p->writer, &p->shard->segment, crew->staging, crew->segments++,
                           stored_columns, crew->settings->part_size, p->err));
    return ki_survey_open(p->columns, &p->survey, p->err);
}

kingest_status ki_pipeline_run(ki_crew *crew, size_t thread, ki_shard *shard, bool sample,
                               ki_pass_end *end, kingest_error *err) {
    const ki_settings *settings = crew->settings;
    ki_worker *worker = &crew->workers[thread];
    pipeline p = {
        .crew = crew,
        .shard = shard,
        .thread = thread,
        .replay = &worker->replay,
        .columns = shard->column_count,
        .sample = sample,
        .reader = {&worker->replay.source, &shard->layout, shard->path, settings->kernel,
                   .pad = settings->bad_rows == KI_PAD,
                   /* These two need each row's number at once. */
                   .defers = !settings->options.limit && !settings->options.sample},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .free_slots = 1U << thread,
        .place.quota = shard->quota,
        .storing = crew->staging != NULL,
        .ended = !shard->quota,
        .err = err,
    };
    KI_TRY(ki_replay_seek(p.replay, shard->layout.data_offset, err));
    shard->rows.limited = p.ended;
    bool wide = crew->staging && p.columns > KI_WIDEST_SHARED_SURVEY;
    if (wide)
        ki_team_take_turn(&crew->team, thread);
    p.status = crew->staging ? open_stores(&p) : KINGEST_OK;
    if (p.status == KINGEST_OK && !p.ended)
        p.status = start(&p);
    if (p.ended || p.status != KINGEST_OK)
        work(&p, thread);
    else
        ki_team_share(&crew->team, thread, work, &p);
    if (crew->staging)
        record(&p, ki_segment_close(&p.writer, &worker->err), worker, SIZE_MAX);
    if (shard->alone) {
        shard->survey = p.survey;
    } else {
        if (p.storing && p.status == KINGEST_OK && shard->segment.piece_count)
            p.status = ki_survey_save(p.survey, &shard->segment, err);
        ki_survey_free(p.survey);
    }
    if (wide)
        ki_team_end_turn(&crew->team);
    for (size_t slot = 0; slot < KI_MOST_LANES; slot++) {
        ki_buffer_free(&p.groups[slot].batches);
        free(p.groups[slot].chunks);
    }
    ki_csv_reader_free(&p.reader);
    ki_set_free(&p.keys);
    *end = p.end;
    return p.status;
}
