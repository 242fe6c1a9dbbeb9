#include "ingest/pipeline.h"

#include <stdlib.h>

#include "ingest/intake.h"
#include "ingest/light.h"

#define CELLS_WORTH_A_TASK (16 * KI_KIB)

/* The tasks are called with the lock, and let go of it while they work. */

static void encode_columns(ki_flow *p, ki_worker *worker, size_t slot) {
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
    ki_flow_record(p, status, worker, SIZE_MAX);
}

static void empty_slot(ki_flow *p, size_t slot) {
    ki_group *g = &p->groups[slot];
    for (size_t i = 0; i < p->crew->settings->threads; i++)
        ki_arena_reset(&p->crew->workers[i].arenas[slot]);
    *g = (ki_group){.batches = g->batches, .chunks = g->chunks};
    g->batches.size = 0;
}

static void write_group(ki_flow *p, ki_worker *worker) {
    size_t slot = ki_flow_slot(p, p->oldest);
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
        ki_flow_record(p, status, worker, SIZE_MAX);
    }
    empty_slot(p, slot);
    p->free_slots |= 1U << slot;
    p->oldest++;
}

static bool take_task(ki_flow *p, ki_worker *worker) {
    if (p->oldest < p->filling && !p->writing &&
        p->groups[ki_flow_slot(p, p->oldest)].columns_done == p->columns) {
        write_group(p, worker);
        return true;
    }
    if (!p->ended && !p->reading && (p->opened > p->filling || p->free_slots)) {
        ki_intake_block(p, worker);
        return true;
    }
    for (size_t number = p->oldest; number < p->filling; number++) {
        const ki_group *g = &p->groups[ki_flow_slot(p, number)];
        if (g->typing)
            break;
        if (g->columns_taken < p->columns) {
            encode_columns(p, worker, ki_flow_slot(p, number));
            return true;
        }
    }
    return false;
}

static void work(void *shared, size_t thread) {
    ki_flow *p = shared;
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

static kingest_status open_stores(ki_flow *p) {
    ki_crew *crew = p->crew;
    ki_survey_free(p->shard->survey);
    p->shard->survey = NULL;
    size_t stored_columns = p->columns + (crew->settings->options.source_column != NULL);
    KI_TRY(ki_segment_open(&p->writer, &p->shard->segment, crew->staging, crew->segments++,
                           stored_columns, crew->settings->part_size, p->err));
    p->writer.passing = p->shard->key_count > 0;
    return ki_survey_open(p->columns, &p->survey, p->err);
}

kingest_status ki_pipeline_run(ki_crew *crew, size_t thread, ki_shard *shard, bool sample,
                               ki_pass_end *end, kingest_error *err) {
    const ki_settings *settings = crew->settings;
    ki_worker *worker = &crew->workers[thread];
    ki_flow p = {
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
        p.status = ki_intake_start(&p);
    if (p.ended || p.status != KINGEST_OK)
        work(&p, thread);
    else
        ki_team_share(&crew->team, thread, work, &p);
    if (crew->staging)
        ki_flow_record(&p, ki_segment_close(&p.writer, &worker->err), worker, SIZE_MAX);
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
