#include "ingest/decide.h"

#include <stdlib.h>

#include "ingest/collect.h"
#include "ingest/columns.h"
#include "ingest/compact.h"
#include "ingest/reuse.h"

/* A pipe cannot be read again, so its user is told what would have spared the need. */
static kingest_status read_again(ki_run *run, ki_shard *shard, const char *why, const char *flags,
                                 kingest_error *err) {
    shard->state = KI_TO_READ;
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

static kingest_status read_awaited(ki_run *run, kingest_error *err) {
    KI_TRY(ki_collect_again(run, err));
    return reread_unquoted(run, err);
}

static kingest_status settle_limits(ki_run *run, kingest_error *err) {
    for (bool settled = !run->settings.options.limit; !settled;) {
        settled = true;
        for (size_t i = 0; i < run->plan.count; i++) {
            ki_shard *shard = ki_limit_settle(&run->plan.tables[i], run->settings.limit);
            if (!shard)
                continue;
            settled = false;
            ki_shard_clear(shard);
            KI_TRY(read_again(run, shard,
                              "its place in its table, which --limit needs, showed late",
                              " -f NAME or --no-merge", err));
        }
        KI_TRY(read_awaited(run, err));
    }
    return KINGEST_OK;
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
static kingest_status join_table(ki_run *run, const ki_planned_table *planned, ki_table *table,
                                 kingest_error *err) {
    ki_table_free(table);
    if (!count_in_state(planned, KI_READ) || count_in_state(planned, KI_FAILED))
        return KINGEST_OK;
    kingest_status status = ki_table_join(table, planned, run->settings.options.source_column, err);
    if (status == KINGEST_OK && run->mode == KI_INGEST)
        status = ki_output_check(&run->output, planned->name, err);
    if (status != KINGEST_OK) {
        planned->shards[0]->state = KI_FAILED;
        ki_table_free(table);
    }
    return ki_run_tolerate(run, status, err);
}

static kingest_status join_tables(ki_run *run, kingest_error *err) {
    for (size_t i = 0; i < run->plan.count; i++)
        KI_TRY(join_table(run, &run->plan.tables[i], &run->tables[i], err));
    if (run->settings.options.compact)
        KI_TRY(ki_compact_agree(run->tables, run->plan.count, err));
    for (size_t i = 0; i < run->plan.count && run->mode == KI_INGEST; i++)
        KI_TRY(ask_for_lost_spellings(run, &run->tables[i], err));
    return KINGEST_OK;
}

static kingest_status plan_tables(ki_run *run, kingest_error *err) {
    KI_TRY(reread_unquoted(run, err));
    KI_TRY(ki_plan_make(run->shards, run->shard_count, run->inputs, &run->settings.options,
                        &run->plan, err));
    if (run->plan.count && !run->first_failure && run->mode != KI_LIST)
        KI_TRY(ki_columns_check_flags(&run->settings, run->shards, run->shard_count, err));
    if (run->mode == KI_INGEST) {
        KI_TRY(ki_reuse_tables(run, err));
        KI_TRY(read_awaited(run, err));
    }
    return settle_limits(run, err);
}

kingest_status ki_decide_tables(ki_run *run, kingest_error *err) {
    KI_TRY(plan_tables(run, err));
    if (!(run->tables = calloc(run->plan.count + 1, sizeof *run->tables)))
        return ki_out_of_memory(err);
    KI_TRY(join_tables(run, err));
    bool settled = true;
    for (size_t i = 0; i < run->plan.count; i++)
        settled &= count_in_state(&run->plan.tables[i], KI_READ) == run->tables[i].shard_count ||
                   !run->tables[i].shard_count;
    if (settled)
        return KINGEST_OK;
    run->seeded = true;
    KI_TRY(ki_collect_again(run, err));
    return join_tables(run, err);
}

kingest_status ki_decide_shards(ki_run *run, kingest_error *err) {
    KI_TRY(reread_unquoted(run, err));
    for (size_t i = 0; i < run->shard_count; i++) {
        ki_shard *shard = run->shards[i];
        if (shard->state != KI_READ || !ki_shard_lost_spelling(shard))
            continue;
        shard->among_commas |= ki_shard_has_commas(shard);
        shard->state = KI_TO_READ;
    }
    return ki_collect_again(run, err);
}
