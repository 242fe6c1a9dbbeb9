/* The public calls: read the members, decide the tables, finish and publish them. */
#include "ingest/run.h"

#include <stdlib.h>
#include <unistd.h>

#include "ingest/collect.h"
#include "ingest/columns.h"
#include "ingest/compact.h"
#include "ingest/decide.h"
#include "ingest/finish.h"
#include "ingest/light.h"
#include "ingest/notes.h"
#include "ingest/reuse.h"
#include "ingest/summary.h"
#include "kaggle/resolve.h"

static kingest_status open_inputs(ki_run *run, kingest_error *err) {
    const kingest_options *options = &run->settings.options;
    size_t count = run->sources.count;
    if (!count)
        return ki_fail(err, KINGEST_EUSAGE, "no source is given");
    run->inputs = calloc(count, sizeof *run->inputs);
    run->shard_ids = calloc(count, sizeof *run->shard_ids);
    run->wanted.globs = options->files;
    if (!run->inputs || !run->shard_ids)
        return ki_out_of_memory(err);
    /* --extract needs members that -f does not name. */
    kingest_strings files = options->extract.count ? (kingest_strings){0} : options->files;
    while (run->input_count < count) {
        size_t i = run->input_count++;
        KI_TRY(ki_resolve(run->sources.items[i], options->kind, files, run->journal.root,
                          &run->watch, &run->inputs[i], err));
    }
    return KINGEST_OK;
}

static kingest_status open_output(ki_run *run, kingest_error *err) {
    const char *given = run->settings.options.out;
    run->report->out = given ? strdup(given) : ki_format("%s-parquet", run->inputs[0].name);
    if (!run->report->out)
        return ki_out_of_memory(err);
    KI_TRY(ki_output_open(&run->output, run->report->out, run->mode == KI_STAGE, &run->watch, err));
    KI_TRY(ki_documents_open(&run->documents, &run->output, err));
    KI_TRY(ki_journal_open(&run->journal, &run->output, err));
    run->crew.journal = &run->journal;
    run->crew.staging = run->journal.folder;
    return run->mode == KI_INGEST ? ki_memo_load(&run->memo, &run->output, err) : KINGEST_OK;
}

static kingest_status finish_tables(ki_run *run, kingest_error *err) {
    ki_table *end = run->tables + run->plan.count;
    KI_TRY(ki_light_bundle(&run->crew, run->tables, run->plan.count, err));
    for (ki_table *table = run->tables; table < end; table++)
        if (table->shard_count)
            KI_TRY(ki_survey_table(&run->crew, table, err));
    if (run->settings.options.compact)
        KI_TRY(ki_compact_categorize(run->tables, run->plan.count, err));
    for (ki_table *table = run->tables; table < end; table++) {
        if (!table->shard_count)
            continue;
        kingest_status status =
            ki_finish_table(&run->crew, table, &run->output, (size_t)(table - run->tables), err);
        KI_TRY(ki_run_tolerate(run, status, err));
        if (status != KINGEST_OK)
            ki_table_free(table);
    }
    return KINGEST_OK;
}

static kingest_status report_table(ki_run *run, size_t number, const char **table_of_shard,
                                   kingest_error *err) {
    kingest_report *report = run->report;
    ki_table *table = &run->tables[number];
    if (run->plan.tables[number].up_to_date)
        return ki_documents_keep(&run->documents, run->plan.tables[number].name, report, err);
    if (!table->shard_count)
        return KINGEST_OK;
    kingest_table *summary = KI_ADD(report->tables, report->table_count);
    if (!summary)
        return ki_out_of_memory(err);
    KI_TRY(ki_summarize(run, table, summary, err));
    for (size_t k = 0; k < table->shard_count; k++)
        table_of_shard[table->shards[k]->id + 1] = summary->name;
    return KINGEST_OK;
}

static kingest_status report_tables(ki_run *run, kingest_error *err) {
    kingest_report *report = run->report;
    const char **table_of_shard = calloc(run->shard_count + 1, sizeof *table_of_shard);
    kingest_status status = table_of_shard ? KINGEST_OK : ki_out_of_memory(err);
    for (size_t i = 0; i < run->plan.count && status == KINGEST_OK; i++)
        status = report_table(run, i, table_of_shard, err);
    for (size_t i = 0; i < report->member_count && status == KINGEST_OK; i++) {
        kingest_member *member = &report->members[i];
        member->table = table_of_shard[ki_map_get(&run->shard_ids[member->source], member->path)];
    }
    free(table_of_shard);
    for (size_t i = 0; i < report->table_count; i++)
        report->rows_set_aside |=
            report->tables[i].rows_rejected && run->settings.bad_rows != KI_SKIP_BAD;
    report->files_copied = run->copies.count;
    return status;
}

static kingest_status publish(ki_run *run, kingest_error *err) {
    KI_TRY(ki_summarize_run(run, err));
    KI_TRY(ki_documents_stage(&run->documents, run->report, err));
    KI_TRY(ki_watch_check(&run->watch, err));
    for (size_t i = 0; i < run->plan.count; i++) {
        const ki_planned_table *planned = &run->plan.tables[i];
        if (run->tables[i].shard_count)
            KI_TRY(ki_output_add_table(&run->output, i, planned->name, planned->origin,
                                       &run->tables[i].checksums, err));
    }
    KI_TRY(ki_output_commit(&run->output, err));
    run->published = true;
    /* The tables stand, and the memo would only have spared the next run some time. */
    (void)ki_reuse_save(run, &(kingest_error){0});
    return KINGEST_OK;
}

/* Whoever lists with an output folder is about to share out the work, and learns of a mistyped
 * column now. One that is missing may be in a member that failed. */
static kingest_status compare_with_output(ki_run *run, kingest_error *err) {
    const char *out = run->settings.options.out;
    bool all_read = run->plan.count > 0;
    for (size_t i = 0; i < run->shard_count; i++)
        all_read &= run->shards[i]->state != KI_FAILED;
    if (all_read)
        KI_TRY(ki_columns_check_flags(&run->settings, run->shards, run->shard_count, err));
    if (access(out, F_OK) != 0)
        return KINGEST_OK;
    KI_TRY(ki_output_open(&run->output, out, true, &run->watch, err));
    KI_TRY(ki_documents_open(&run->documents, &run->output, err));
    return ki_reuse_tables(run, err);
}

static kingest_status mark_members_to_read(ki_run *run, kingest_error *err) {
    if (run->settings.options.out)
        KI_TRY(compare_with_output(run, err));
    for (size_t i = 0; i < run->report->member_count; i++) {
        kingest_member *member = &run->report->members[i];
        const ki_shard *shard = ki_run_find_shard(run, member->source, member->path);
        member->to_read = shard && (shard->state == KI_READ || shard->state == KI_FAILED);
    }
    return KINGEST_OK;
}

static kingest_status make_tables(ki_run *run, kingest_error *err) {
    KI_TRY(open_inputs(run, err));
    if (run->mode == KI_INGEST)
        KI_TRY(open_output(run, err));
    KI_TRY(ki_collect(run, err));
    if (run->resumed)
        ki_watch_note(&run->watch, "%zu member%s staged already, and not read again", run->resumed,
                      run->resumed == 1 ? " was" : "s were");
    KI_TRY(ki_decide_tables(run, err));
    ki_crew_end_reading(&run->crew);
    if (run->mode == KI_INGEST)
        KI_TRY(finish_tables(run, err));
    KI_TRY(ki_plan_notes(&run->plan, &run->report->notes, err));
    KI_TRY(report_tables(run, err));
    if (run->mode == KI_LIST)
        return mark_members_to_read(run, err);
    if (run->report->table_count || run->report->files_copied)
        return run->mode == KI_INGEST ? publish(run, err) : KINGEST_OK;
    if (run->first_failure)
        return KINGEST_OK;
    const char *empty = run->skipped.counts[KI_SKIPPED_EMPTY] ? ", and skipped what is empty" : "";
    return ki_run_tolerate(
        run,
        ki_fail(err, KINGEST_EDATA, "found no table%s. kingest ls SRC lists what is there", empty),
        err);
}

static kingest_status stage_share(ki_run *run, kingest_error *err) {
    if (!run->settings.options.out)
        return ki_fail(err, KINGEST_EUSAGE, "stage needs -o FOLDER, which all its tasks share");
    KI_TRY(open_output(run, err));
    KI_TRY(open_inputs(run, err));
    if (!run->share.count)
        return KINGEST_OK;
    for (size_t i = 0; i < run->input_count; i++)
        if (run->inputs[i].blob && !run->inputs[i].blob->identity)
            return ki_fail(err, KINGEST_EUSAGE,
                           "%s cannot be staged, because nothing tells whether all tasks read the "
                           "same version of it. Save it to a shared file first",
                           run->inputs[i].blob->name);
    KI_TRY(ki_collect(run, err));
    for (size_t i = 0; i < run->share.count; i++) {
        size_t input = 0;
        while (input < run->input_count && !ki_run_find_shard(run, input, run->share.items[i]))
            input++;
        if (input == run->input_count)
            return ki_fail(err, KINGEST_EUSAGE,
                           "--member %s is no member of a table. kingest ls SRC lists them",
                           run->share.items[i]);
    }
    return ki_decide_shards(run, err);
}

/* What was staged stays for a run that can go on from there. */
static ki_keep what_to_keep(const ki_run *run, kingest_status status) {
    if (run->published)
        return KI_KEEP_NONE;
    bool passing =
        status == KINGEST_ENET || status == KINGEST_EAUTH || status == KINGEST_ECANCELLED;
    return passing || run->mode == KI_STAGE ? KI_KEEP_ALL : KI_KEEP_EARLIER;
}

static void free_run(ki_run *run, kingest_status status) {
    for (size_t i = 0; run->tables && i < run->plan.count; i++)
        ki_table_free(&run->tables[i]);
    free(run->tables);
    ki_plan_free(&run->plan);
    for (size_t i = 0; i < run->shard_count; i++)
        ki_shard_free(run->shards[i]);
    for (size_t i = 0; i < run->input_count; i++) {
        ki_input_close(&run->inputs[i]);
        ki_map_free(&run->shard_ids[i]);
    }
    free(run->shards);
    free(run->inputs);
    free(run->shard_ids);
    ki_skipped_free(&run->skipped);
    ki_wanted_free(&run->wanted);
    ki_limiter_free(&run->limiter);
    ki_copies_free(&run->copies);
    ki_memo_free(&run->memo);
    ki_journal_close(&run->journal, what_to_keep(run, status));
    ki_documents_close(&run->documents);
    ki_output_close(&run->output);
    ki_crew_free(&run->crew);
    ki_settings_free(&run->settings);
    ki_watch_destroy(&run->watch);
}

static kingest_status work(ki_run *run, const kingest_options *options, kingest_error *err) {
    if (!(run->report = calloc(1, sizeof *run->report)))
        return ki_out_of_memory(err);
    KI_TRY(ki_settings_init(&run->settings, options, err));
    run->settings.hints.glance = run->mode == KI_LIST && !run->settings.limit;
    KI_TRY(ki_crew_init(&run->crew, &run->settings, &run->watch, err));
    return run->mode == KI_STAGE ? stage_share(run, err) : make_tables(run, err);
}

/* `run` has its mode, sources and share. */
static kingest_status carry_out(ki_run *run, const kingest_options *options,
                                kingest_report **report, kingest_error *err) {
    run->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    run->copies = (ki_copies){&run->output, .lock = PTHREAD_MUTEX_INITIALIZER};
    ki_watch_init(&run->watch, options ? &options->monitor : NULL);
    kingest_status status = work(run, options, err);
    free_run(run, status);
    *report = status == KINGEST_OK ? run->report : NULL;
    if (status != KINGEST_OK) {
        kingest_report_free(run->report);
        return status;
    }
    run->report->seconds = ki_now() - run->watch.started;
    if (run->first_failure)
        ki_error_set(err, run->first_failure, "%s", run->report->failures.items[0]);
    return run->first_failure;
}

kingest_status kingest_ingest(kingest_strings sources, const kingest_options *options,
                              kingest_report **report, kingest_error *err) {
    return carry_out(&(ki_run){KI_INGEST, .sources = sources}, options, report, err);
}

kingest_status kingest_stage(kingest_strings sources, kingest_strings members,
                             const kingest_options *options, kingest_error *err) {
    kingest_report *report;
    kingest_status status =
        carry_out(&(ki_run){KI_STAGE, .sources = sources, .share = members}, options, &report, err);
    kingest_report_free(report);
    return status;
}

kingest_status kingest_draft(kingest_strings sources, const kingest_options *options, bool full,
                             kingest_report **report, kingest_error *err) {
    return carry_out(&(ki_run){full ? KI_DRAFT_ALL : KI_DRAFT_SAMPLE, .sources = sources}, options,
                     report, err);
}

kingest_status kingest_list(kingest_strings sources, const kingest_options *options,
                            kingest_report **report, kingest_error *err) {
    return carry_out(&(ki_run){KI_LIST, .sources = sources}, options, report, err);
}
