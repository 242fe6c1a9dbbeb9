/* Joins the shards' surveys in row order. Where a late value has changed what a shard's column
 * holds, that column is surveyed anew from its staged chunks. */
#include <stdlib.h>

#include "ingest/staged.h"
#include "profile/describe.h"
#include "report/model.h"

#define CELLS_WORTH_THREADS (256 * KI_KIB)

typedef struct {
    ki_crew *crew;
    ki_table *table;
    ki_staged staged;
    ki_survey *whole;
    uint64_t rows_joined;

    /* Of the shard in hand. */
    const ki_shard *shard;
    ki_survey *part; /* in the table's order */
    size_t *stale;   /* the columns to survey anew */
    size_t stale_count;
    uint64_t rows_surveyed; /* before the piece in hand */
    kingest_error *err;
} joiner;

static kingest_status run_tasks(joiner *j, ki_errand *each, size_t count, uint64_t rows) {
    KI_TRY(ki_watch_check(j->crew->watch, j->err));
    bool large = rows * j->table->column_count >= CELLS_WORTH_THREADS;
    return ki_team_each(large ? &j->crew->team : NULL, 0, count, each, j, j->err);
}

static uint64_t rows_before(const joiner *j, size_t group) {
    uint64_t rows = j->rows_surveyed;
    for (size_t i = 0; i < group; i++)
        rows += ki_staged_rows(&j->staged, i);
    return rows;
}

static kingest_status survey_chunk(void *shared, size_t number, size_t thread, kingest_error *err) {
    joiner *j = shared;
    ki_worker *worker = &j->crew->workers[thread];
    size_t group = number / j->stale_count, column = j->stale[number % j->stale_count];
    ki_column chunk;
    ki_arena_reset(&worker->scratch);
    KI_TRY(ki_watch_check(j->crew->watch, err));
    if (ki_staged_read(&j->staged, worker, group, column, &worker->scratch, &chunk) != KINGEST_OK) {
        *err = worker->err;
        return err->status;
    }
    return ki_survey_add(j->part, &worker->profiler, column, &chunk, NULL, rows_before(j, group),
                         err);
}

static kingest_status merge_column(void *shared, size_t column, size_t thread, kingest_error *err) {
    joiner *j = shared;
    ki_worker *worker = &j->crew->workers[thread];
    return ki_profile_merge(ki_survey_profile(j->whole, column), &worker->profiler,
                            ki_survey_profile(j->part, column), j->rows_joined)
               ? KINGEST_OK
               : ki_out_of_memory(err);
}

static kingest_status describe_column(void *shared, size_t column, size_t thread,
                                      kingest_error *err) {
    joiner *j = shared;
    ki_worker *worker = &j->crew->workers[thread];
    ki_profile *profile = ki_survey_profile(j->whole, column);
    ki_finding *finding = &j->table->findings->columns[column];
    *finding = (ki_finding){ki_report_blank_column(), profile->figures.text_size};
    finding->figures.utc = j->table->columns[column].reading.utc;
    return ki_describe(profile, &worker->profiler, j->rows_joined, &finding->figures)
               ? KINGEST_OK
               : ki_out_of_memory(err);
}

static kingest_status add_source_column(joiner *j, ki_profile *profile) {
    ki_buffer path = {0}; /* for its slack */
    ki_buffer_text(&path, j->shard->path);
    bool added = !path.failed &&
                 ki_profile_add_constant(profile, &j->crew->workers->profiler,
                                         (ki_span){path.data, path.size}, j->shard->rows.kept);
    ki_buffer_free(&path);
    return added ? KINGEST_OK : ki_out_of_memory(j->err);
}

static kingest_status take_column(joiner *j, ki_survey *saved, size_t index) {
    const ki_table_column *column = &j->table->columns[index];
    ki_profile *profile = ki_survey_profile(j->part, index);
    ki_profile *found = ki_survey_profile(saved, j->staged.sources[index]);
    if (found) {
        *profile = *found;
        *found = (ki_profile){0};
    } else if (ki_staged_chunk(&j->staged, 0, index)) {
        KI_TRY(add_source_column(j, profile));
    }
    bool fills_came_late = !ki_table_nulls(column) && profile->figures.count < j->shard->rows.kept;
    if (fills_came_late || !ki_profile_become(profile, column->reading.type)) {
        ki_profile_clear(profile);
        j->stale[j->stale_count++] = index;
    }
    return KINGEST_OK;
}

static kingest_status enter_shard(joiner *j) {
    j->shard = j->staged.shard;
    j->stale_count = j->rows_surveyed = 0;
    ki_survey *saved = NULL, *held = j->shard->survey;
    kingest_status status = held ? KINGEST_OK : ki_survey_load(&j->shard->segment, &saved, j->err);
    for (size_t i = 0; i < j->table->column_count && status == KINGEST_OK; i++)
        status = take_column(j, held ? held : saved, i);
    ki_survey_free(saved);
    return status;
}

static kingest_status join_piece(joiner *j) {
    if (j->shard != j->staged.shard)
        KI_TRY(enter_shard(j));
    uint64_t rows = j->shard->rows.kept;
    KI_TRY(run_tasks(j, survey_chunk, j->staged.piece->groups * j->stale_count, rows));
    j->rows_surveyed = rows_before(j, j->staged.piece->groups);
    if (j->rows_surveyed < rows)
        return KINGEST_OK;
    KI_TRY(run_tasks(j, merge_column, j->table->column_count, rows));
    j->rows_joined += rows;
    return KINGEST_OK;
}

static kingest_status join(joiner *j) {
    size_t count = j->table->column_count;
    ki_findings *findings = calloc(1, sizeof *findings + count * sizeof *findings->columns);
    j->table->findings = findings;
    j->stale = calloc(count, sizeof *j->stale);
    if (!findings || !j->stale)
        return ki_out_of_memory(j->err);
    findings->count = count;
    KI_TRY(ki_survey_open(count, &j->whole, j->err));
    KI_TRY(ki_survey_open(count, &j->part, j->err));
    for (;;) {
        KI_TRY(ki_staged_next(&j->staged, j->err));
        if (!j->staged.piece)
            return run_tasks(j, describe_column, count, j->rows_joined);
        KI_TRY(join_piece(j));
    }
}

kingest_status ki_survey_table(ki_crew *crew, ki_table *table, kingest_error *err) {
    joiner j = {crew, table, .staged.table = table, .err = err};
    kingest_status status = ki_surveying() ? join(&j) : KINGEST_OK;
    ki_staged_free(&j.staged);
    ki_survey_free(j.whole);
    ki_survey_free(j.part);
    free(j.stale);
    return status;
}

uint64_t ki_findings_distinct(const ki_findings *findings, size_t column) {
    return findings ? findings->columns[column].figures.distinct : UINT64_MAX;
}

void ki_findings_free(ki_findings *findings) {
    for (size_t i = 0; findings && i < findings->count; i++)
        ki_report_free_record(&ki_record_of_column, &findings->columns[i].figures);
    free(findings);
}
