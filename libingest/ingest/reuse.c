#include "ingest/reuse.h"

#include <stdlib.h>

#include "ingest/columns.h"
#include "ingest/copy.h"
#include "ingest/recipe.h"
#include "ingest/record.h"

/* Flags that do not fit the header are left for the reading to refuse. */
static kingest_status restore_columns(const ki_run *run, ki_packed *in, ki_shard *shard,
                                      kingest_error *err) {
    KI_TRY(ki_restore_header(in, shard, err));
    kingest_status status = ki_columns_choose(&run->settings, shard, err);
    in->failed |= status == KINGEST_EUSAGE;
    return status == KINGEST_EUSAGE ? KINGEST_OK : status;
}

static kingest_status restore_staged(const ki_run *run, ki_span record, ki_shard *shard,
                                     kingest_error *err) {
    ki_packed in = {.rest = record};
    ki_digest recipe;
    KI_UNPACK_VALUE(&in, recipe);
    KI_TRY(restore_columns(run, &in, shard, err));
    if (in.failed || memcmp(&recipe, &shard->recipe, sizeof recipe) != 0)
        return KINGEST_OK;
    KI_TRY(ki_restore_reading(&in, shard, err));
    shard->state = KI_READ;
    shard->has_quota = true;
    shard->quota = shard->rows.limited ? shard->rows.kept : run->settings.limit;
    return KINGEST_OK;
}

kingest_status ki_reuse_shard(ki_run *run, ki_shard *shard, kingest_error *err) {
    if (!run->crew.staging || ki_digest_is_zero(shard->header_recipe))
        return KINGEST_OK;
    ki_buffer record = {0};
    kingest_status status =
        ki_journal_take(&run->journal, shard->header_recipe, &shard->segment, &record, err);
    if (status == KINGEST_OK && record.size)
        status = restore_staged(run, (ki_span){record.data, record.size}, shard, err);
    ki_buffer_free(&record);
    if (status != KINGEST_OK || shard->state == KI_READ) {
        run->resumed += status == KINGEST_OK;
        return status;
    }
    ki_shard_clear(shard);
    ki_segment_free(&shard->segment);
    ki_packed in = {.rest = ki_memo_find(&run->memo, shard->header_recipe)};
    if (!in.rest.size || run->settings.options.force)
        return KINGEST_OK;
    KI_TRY(restore_columns(run, &in, shard, err));
    shard->state = in.failed ? KI_TO_READ : KI_KNOWN;
    return KINGEST_OK;
}

kingest_status ki_reuse_leave_shard(ki_run *run, const ki_shard *shard, kingest_error *err) {
    /* A seeded shard was typed by other shards' values too, which may change. */
    if (!run->crew.staging || run->seeded || shard->alone || ki_digest_is_zero(shard->recipe))
        return KINGEST_OK;
    ki_buffer record = {0};
    KI_PACK(&record, shard->recipe);
    ki_record_header(shard, &record);
    ki_record_reading(shard, &record);
    kingest_status status = ki_buffer_check(&record, err);
    if (status == KINGEST_OK)
        status = ki_journal_add(&run->journal, shard->header_recipe, &shard->segment,
                                (ki_span){record.data, record.size}, run->mode == KI_STAGE, err);
    ki_buffer_free(&record);
    return status;
}

/* A shard's part of a walk. */
typedef struct {
    ki_digest header_recipe;
    size_t input;
    uint32_t state;
    uint32_t maybe_table;
} finding;

static kingest_status replay_walk(ki_run *run, ki_packed *in, kingest_error *err) {
    KI_TRY(ki_unpack_strings(in, &run->report->notes, err));
    while (in->rest.size && !in->failed) {
        finding found;
        KI_UNPACK_VALUE(in, found);
        ki_shard *shard = ki_shard_new(ki_unpack_span(in).data, found.input, found.state);
        KI_TRY(ki_run_add_shard(run, shard, err));
        shard->header_recipe = found.header_recipe;
        shard->maybe_table = found.maybe_table;
        if (shard->state == KI_TO_READ)
            KI_TRY(ki_reuse_shard(run, shard, err));
    }
    return KINGEST_OK;
}

kingest_status ki_reuse_walk(ki_run *run, kingest_error *err) {
    if (run->mode != KI_INGEST)
        return KINGEST_OK;
    KI_TRY(
        ki_recipe_of_walk(&run->settings, run->inputs, run->input_count, &run->walk_recipe, err));
    ki_packed in = {.rest = ki_memo_find(&run->memo, run->walk_recipe)};
    if (!in.rest.size || run->settings.options.force)
        return KINGEST_OK;
    KI_TRY(ki_copies_restore(&run->copies, ki_unpack_span(&in), &run->replayed, err));
    return run->replayed ? replay_walk(run, &in, err) : KINGEST_OK;
}

kingest_status ki_reuse_note_walk(ki_run *run, kingest_error *err) {
    if (ki_digest_is_zero(run->walk_recipe) || run->first_failure)
        return KINGEST_OK;
    ki_buffer body = {0};
    ki_pack_span(&body, (ki_span){run->copies.record.data, run->copies.record.size});
    ki_pack_strings(&body, run->report->notes);
    for (size_t i = 0; i < run->shard_count; i++) {
        const ki_shard *shard = run->shards[i];
        finding found = {shard->header_recipe, shard->input,
                         ki_shard_has_header(shard) ? KI_TO_READ : shard->state,
                         shard->maybe_table};
        KI_PACK(&body, found);
        ki_pack_text(&body, shard->path);
    }
    /* No table's name has a slash. */
    const ki_input *first = run->inputs;
    char *topic = ki_format("/%s", first->blob ? first->blob->name : first->name);
    kingest_status status =
        topic && !body.failed && !run->copies.record.failed
            ? ki_memo_add(&run->memo, topic, run->walk_recipe, (ki_span){body.data, body.size}, err)
            : ki_out_of_memory(err);
    free(topic);
    ki_buffer_free(&body);
    return status;
}

/* Under --compact, tables that share a column have one type for it, so each depends on all. */
static kingest_status link_origins(ki_plan *plan, bool *linked, kingest_error *err) {
    ki_map owners = {.ignore_case = true};
    size_t none, *owner = &none;
    for (size_t i = 0; i < plan->count && owner; i++) {
        const ki_shard *shard = ki_first_with_header(&plan->tables[i]);
        for (size_t k = 0; shard && k < shard->column_count && owner; k++) {
            if ((owner = ki_map_at(&owners, shard->columns[k].name)) && *owner)
                linked[i] = linked[*owner - 1] = true;
            else if (owner)
                *owner = i + 1;
        }
    }
    ki_map_free(&owners);
    uint64_t sum = 0;
    bool known = true;
    for (size_t i = 0; i < plan->count; i++) {
        sum += linked[i] ? plan->tables[i].origin : 0;
        known &= !linked[i] || plan->tables[i].origin;
    }
    for (size_t i = 0; i < plan->count; i++)
        if (linked[i])
            plan->tables[i].origin = known ? plan->tables[i].origin * 3 + sum : 0;
    return owner ? KINGEST_OK : ki_out_of_memory(err);
}

static bool is_up_to_date(ki_run *run, const ki_planned_table *table) {
    const kingest_table *stored = ki_documents_find(&run->documents, table->name);
    return table->origin && !run->settings.options.force && ki_first_with_header(table) && stored &&
           stored->fingerprint && strtoull(stored->fingerprint, NULL, 16) == table->origin &&
           ki_output_intact(&run->output, table->name, table->origin);
}

static kingest_status judge_tables(ki_run *run, bool *linked, kingest_error *err) {
    ki_plan *plan = &run->plan;
    for (size_t i = 0; i < plan->count; i++)
        KI_TRY(ki_recipe_of_table(&run->settings, &plan->tables[i], err));
    if (run->settings.options.compact)
        KI_TRY(link_origins(plan, linked, err));
    bool all_linked = true;
    for (size_t i = 0; i < plan->count; i++) {
        plan->tables[i].up_to_date = is_up_to_date(run, &plan->tables[i]);
        all_linked &= !linked[i] || plan->tables[i].up_to_date;
    }
    for (size_t i = 0; i < plan->count; i++)
        plan->tables[i].up_to_date &= !linked[i] || all_linked;
    return ki_watch_check(&run->watch, err);
}

kingest_status ki_reuse_tables(ki_run *run, kingest_error *err) {
    bool *linked = calloc(run->plan.count + 1, sizeof *linked);
    kingest_status status = linked ? judge_tables(run, linked, err) : ki_out_of_memory(err);
    free(linked);
    for (size_t t = 0; t < run->plan.count; t++) {
        const ki_planned_table *table = &run->plan.tables[t];
        for (size_t i = 0; i < table->shard_count; i++) {
            ki_shard *shard = table->shards[i];
            if (table->up_to_date && shard->state == KI_READ)
                shard->state = KI_KNOWN;
            else if (!table->up_to_date && shard->state == KI_KNOWN)
                shard->state = KI_TO_READ;
        }
    }
    return status;
}

kingest_status ki_reuse_save(ki_run *run, kingest_error *err) {
    ki_buffer body = {0};
    kingest_status status = KINGEST_OK;
    for (size_t t = 0; t < run->plan.count; t++) {
        const ki_planned_table *table = &run->plan.tables[t];
        bool stands =
            table->origin && (table->up_to_date ? !run->replayed : run->tables[t].shard_count > 0);
        for (size_t i = 0; i < table->shard_count && stands && status == KINGEST_OK; i++) {
            const ki_shard *shard = table->shards[i];
            if (!ki_shard_has_header(shard))
                continue;
            body.size = 0;
            ki_record_header(shard, &body);
            status = body.failed ? ki_out_of_memory(err)
                                 : ki_memo_add(&run->memo, table->name, shard->header_recipe,
                                               (ki_span){body.data, body.size}, err);
        }
    }
    ki_buffer_free(&body);
    KI_TRY(status);
    return ki_memo_save(&run->memo, &run->output, err);
}
