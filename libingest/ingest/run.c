/* The public calls: read the members, decide the tables, finish and publish them. */
#include "ingest/run.h"

#include <stdlib.h>

#include "ingest/columns.h"
#include "ingest/compact.h"
#include "ingest/finish.h"
#include "ingest/summary.h"
#include "kaggle/resolve.h"

typedef struct {
    ki_plan plan;
    ki_table *tables; /* for each planned one; without shards if it is not to be written */
} decision;

static kingest_status open_inputs(ki_run *run, kingest_strings sources, kingest_error *err) {
    const kingest_options *options = &run->settings.options;
    if (!sources.count)
        return ki_fail(err, KINGEST_EUSAGE, "no source is given");
    run->sources = sources;
    run->inputs = calloc(sources.count, sizeof *run->inputs);
    run->shard_ids = calloc(sources.count, sizeof *run->shard_ids);
    run->first_members = calloc(sources.count, sizeof *run->first_members);
    run->wanted.globs = options->files;
    if (!run->inputs || !run->shard_ids || !run->first_members)
        return ki_out_of_memory(err);
    /* --extract needs members that -f does not name. */
    kingest_strings files = options->extract.count ? (kingest_strings){0} : options->files;
    while (run->input_count < sources.count) {
        size_t i = run->input_count++;
        KI_TRY(
            ki_resolve(sources.items[i], options->kind, files, &run->watch, &run->inputs[i], err));
    }
    return KINGEST_OK;
}

static kingest_status open_output(ki_run *run, kingest_error *err) {
    const char *given = run->settings.options.out;
    run->report->out = given ? strdup(given) : ki_format("%s-parquet", run->inputs[0].name);
    if (!run->report->out)
        return ki_out_of_memory(err);
    KI_TRY(ki_output_open(&run->output, run->report->out, false, &run->watch, err));
    run->crew.staging = run->output.staging;
    return ki_documents_open(&run->documents, &run->output, err);
}

/* A pipe cannot be read again, so its user is told what would have spared the need. */
static kingest_status read_again(ki_run *run, ki_shard *shard, const char *why, const char *flags,
                                 kingest_error *err) {
    if (ki_input_repeatable(&run->inputs[shard->input])) {
        ki_watch_note(&run->watch, "%s is read a second time, because %s;%s would spare that",
                      shard->path, why, flags);
        return KINGEST_OK;
    }
    shard->state = KI_FAILED;
    return ki_run_tolerate(run,
                           ki_fail(err, KINGEST_EDATA,
                                   "%s: %s, and a pipe cannot be read again. Run again with:%s",
                                   shard->path, why, flags),
                           err);
}

static kingest_status reread_unquoted(ki_run *run, kingest_error *err) {
    for (size_t i = 0; i < run->shard_count; i++)
        if (run->shards[i]->state == KI_TO_READ)
            KI_TRY(read_again(run, run->shards[i], "a late quote shows that its quotes are text",
                              " --quote none", err));
    return ki_collect_again(run, err);
}

static kingest_status ask_for_lost_spellings(ki_run *run, const ki_table *table,
                                             kingest_error *err) {
    for (size_t i = 0; i < table->shard_count; i++) {
        ki_buffer flags = {0};
        ki_table_append_lost(table, table->shards[i], &flags);
        kingest_status status = ki_buffer_check(&flags, err);
        if (status == KINGEST_OK && flags.size) {
            ki_table_seed(table, table->shards[i]);
            status = run->seeded ? ki_fail(err, KINGEST_EDATA, "%s changed between two readings",
                                           table->shards[i]->path)
                                 : read_again(run, table->shards[i],
                                              "a late value changes how earlier ones must be kept",
                                              ki_buffer_string(&flags), err);
        }
        ki_buffer_free(&flags);
        KI_TRY(status);
    }
    return KINGEST_OK;
}

static size_t count_in_state(const ki_planned_table *planned, ki_shard_state state) {
    size_t count = 0;
    for (size_t i = 0; i < planned->shard_count; i++)
        count += planned->shards[i]->state == state;
    return count;
}

/* A table is whole or absent, so one failed shard fails it. */
static kingest_status join_tables(ki_run *run, decision *d, kingest_error *err) {
    for (size_t i = 0; i < d->plan.count; i++) {
        const ki_planned_table *planned = &d->plan.tables[i];
        ki_table *table = &d->tables[i];
        ki_table_free(table);
        if (!count_in_state(planned, KI_READ) || count_in_state(planned, KI_FAILED))
            continue;
        kingest_status status =
            ki_table_join(table, planned, run->settings.options.source_column, err);

        if (status == KINGEST_OK && run->mode == KI_INGEST)
            status = ki_output_check(&run->output, planned->name, err);

        if (status != KINGEST_OK) {
            planned->shards[0]->state = KI_FAILED;
            ki_table_free(table);
        }
        KI_TRY(ki_run_tolerate(run, status, err));
    }
    if (run->settings.options.compact)
        KI_TRY(ki_compact_agree(d->tables, d->plan.count, err));
    for (size_t i = 0; i < d->plan.count && run->mode == KI_INGEST; i++)
        KI_TRY(ask_for_lost_spellings(run, &d->tables[i], err));
    return KINGEST_OK;
}

static kingest_status settle_limits(ki_run *run, const ki_plan *plan, kingest_error *err) {
    for (bool settled = !run->settings.options.limit; !settled;) {
        settled = true;
        for (size_t i = 0; i < plan->count; i++) {
            ki_shard *shard = ki_limit_settle(&plan->tables[i], run->settings.limit);
            if (!shard)
                continue;
            settled = false;
            ki_shard_clear(shard);
            shard->state = KI_TO_READ;
            KI_TRY(read_again(run, shard,
                              "its place in its table, which --limit needs, showed late",
                              " -f NAME or --no-merge", err));
        }
        KI_TRY(ki_collect_again(run, err));
    }
    return KINGEST_OK;
}

static kingest_status decide(ki_run *run, decision *d, kingest_error *err) {
    KI_TRY(reread_unquoted(run, err));
    KI_TRY(ki_plan_make(run->shards, run->shard_count, run->inputs, &run->settings.options,
                        &d->plan, err));
    if (d->plan.count && !run->first_failure && run->mode != KI_LIST)
        KI_TRY(ki_columns_check_flags(&run->settings, run->shards, run->shard_count, err));
    KI_TRY(settle_limits(run, &d->plan, err));
    d->tables = calloc(d->plan.count + 1, sizeof *d->tables);
    if (!d->tables)
        return ki_out_of_memory(err);
    KI_TRY(join_tables(run, d, err));
    bool settled = true;
    for (size_t i = 0; i < d->plan.count; i++)
        settled &= count_in_state(&d->plan.tables[i], KI_READ) == d->tables[i].shard_count ||
                   !d->tables[i].shard_count;
    if (settled)
        return KINGEST_OK;
    run->seeded = true;
    KI_TRY(ki_collect_again(run, err));
    return join_tables(run, d, err);
}

static kingest_status survey_tables(ki_run *run, decision *d, kingest_error *err) {
    for (size_t i = 0; i < d->plan.count; i++)
        if (d->tables[i].shard_count)
            KI_TRY(ki_survey_table(&run->crew, &d->tables[i], err));
    return run->settings.options.compact ? ki_compact_categorize(d->tables, d->plan.count, err)
                                         : KINGEST_OK;
}

static kingest_status report_tables(ki_run *run, decision *d, const char **table_of_shard,
                                    kingest_error *err) {
    kingest_report *report = run->report;
    for (size_t i = 0; i < d->plan.count; i++) {
        ki_table *table = &d->tables[i];
        if (!table->shard_count)
            continue;
        if (run->mode == KI_INGEST) {
            kingest_status status = ki_finish_table(&run->crew, table, &run->output, i, err);
            KI_TRY(ki_run_tolerate(run, status, err));
            if (status != KINGEST_OK) {
                ki_table_free(table);
                continue;
            }
        }
        kingest_table *summary = KI_ADD(report->tables, report->table_count);
        if (!summary)
            return ki_out_of_memory(err);
        KI_TRY(ki_summarize(run, table, summary, err));
        report->rows_set_aside |= table->rows.rejected && run->settings.bad_rows != KI_SKIP_BAD;
        for (size_t k = 0; k < table->shard_count; k++)
            table_of_shard[table->shards[k]->id + 1] = summary->name;
    }
    for (size_t i = 0, input = 0; i < report->member_count; i++) {
        while (input + 1 < run->input_count && run->first_members[input + 1] <= i)
            input++;
        report->members[i].table =
            table_of_shard[ki_map_get(&run->shard_ids[input], report->members[i].path)];
    }
    return KINGEST_OK;
}

static kingest_status publish(ki_run *run, const decision *d, kingest_error *err) {
    KI_TRY(ki_summarize_run(run, err));
    KI_TRY(ki_documents_stage(&run->documents, run->report, err));
    KI_TRY(ki_watch_check(&run->watch, err));
    for (size_t i = 0; i < d->plan.count; i++)
        if (d->tables[i].shard_count)
            KI_TRY(ki_output_add_table(&run->output, i, d->plan.tables[i].name, 0, err));
    return ki_output_commit(&run->output, err);
}

static kingest_status work(ki_run *run, kingest_strings sources, decision *d, kingest_error *err) {
    run->settings.hints.glance = run->mode == KI_LIST && !run->settings.limit;
    KI_TRY(ki_crew_init(&run->crew, &run->settings, &run->watch, err));
    KI_TRY(open_inputs(run, sources, err));
    if (run->mode == KI_INGEST)
        KI_TRY(open_output(run, err));
    KI_TRY(ki_collect(run, err));
    KI_TRY(decide(run, d, err));
    ki_crew_end_reading(&run->crew);
    kingest_report *report = run->report;
    if (run->mode == KI_INGEST)
        KI_TRY(survey_tables(run, d, err));
    const char **table_of_shard = calloc(run->shard_count + 1, sizeof *table_of_shard);
    kingest_status status =
        table_of_shard ? report_tables(run, d, table_of_shard, err) : ki_out_of_memory(err);
    free(table_of_shard);
    KI_TRY(status);
    if (report->table_count || report->files_copied)
        return run->mode == KI_INGEST ? publish(run, d, err) : KINGEST_OK;
    if (run->first_failure || run->mode == KI_LIST)
        return KINGEST_OK;
    return ki_run_tolerate(run,
                           ki_fail(err, KINGEST_EDATA,
                                   "found no table%s. kingest ls SRC lists what is there",
                                   run->empty.count ? ", and skipped what is empty" : ""),
                           err);
}

static void free_run(ki_run *run, decision *d) {
    for (size_t i = 0; d->tables && i < d->plan.count; i++)
        ki_table_free(&d->tables[i]);
    free(d->tables);
    ki_plan_free(&d->plan);
    for (size_t i = 0; i < run->shard_count; i++)
        ki_shard_free(run->shards[i]);
    for (size_t i = 0; i < run->input_count; i++) {
        ki_input_close(&run->inputs[i]);
        ki_map_free(&run->shard_ids[i]);
    }
    ki_listing *listings[] = {&run->foreign, &run->irregular, &run->empty, &run->other};
    for (size_t i = 0; i < KI_COUNT(listings); i++)
        ki_buffer_free(&listings[i]->text);
    free(run->shards);
    free(run->inputs);
    free(run->shard_ids);
    free(run->first_members);
    ki_wanted_free(&run->wanted);
    ki_limiter_free(&run->limiter);
    ki_extractor_free(run->extractor);
    ki_documents_close(&run->documents);
    ki_output_close(&run->output);
    ki_crew_free(&run->crew);
    ki_settings_free(&run->settings);
    ki_watch_destroy(&run->watch);
}

static kingest_status run_in_mode(ki_mode mode, kingest_strings sources,
                                  const kingest_options *options, kingest_report **report,
                                  kingest_error *err) {
    ki_run run = {.mode = mode, .report = calloc(1, sizeof **report)};
    decision d = {0};
    ki_watch_init(&run.watch, options ? &options->monitor : NULL);
    kingest_status status =
        run.report ? ki_settings_init(&run.settings, options, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK)
        status = work(&run, sources, &d, err);
    free_run(&run, &d);
    *report = status == KINGEST_OK ? run.report : NULL;
    if (status != KINGEST_OK) {
        kingest_report_free(run.report);
        return status;
    }
    run.report->seconds = ki_now() - run.watch.started;
    if (run.first_failure)
        ki_error_set(err, run.first_failure, "%s", run.report->failures.items[0]);
    return run.first_failure;
}

kingest_status kingest_ingest(kingest_strings sources, const kingest_options *options,
                              kingest_report **report, kingest_error *err) {
    return run_in_mode(KI_INGEST, sources, options, report, err);
}

kingest_status kingest_draft(kingest_strings sources, const kingest_options *options, bool full,
                             kingest_report **report, kingest_error *err) {
    return run_in_mode(full ? KI_DRAFT_ALL : KI_DRAFT_SAMPLE, sources, options, report, err);
}

kingest_status kingest_list(kingest_strings sources, const kingest_options *options,
                            kingest_report **report, kingest_error *err) {
    return run_in_mode(KI_LIST, sources, options, report, err);
}
