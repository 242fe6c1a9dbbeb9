#include "ingest/rows.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "schema/judge.h"

/* Beside those of ki_block_reject(): filtered for a reason that deserves a note. */
#define UNCOMPARED (KI_FILTERED - 1)

uint64_t ki_rows_salt(const ki_block *block) {
    uint32_t row = *(const uint32_t *)block->rows.data;
    const char *at = block->text.data + ((const uint32_t *)block->marks.data)[row];
    uint64_t salt = 0;
    for (; row != KI_EMPTY_ROW && *at != block->layout->dialect.newline; at++)
        if (ki_is_digit(*at) || ki_is_letter(*at))
            salt = ki_hash_pair(salt, (uint64_t)*at);
    return salt;
}

ki_cells ki_rows_column(ki_worker *worker, const ki_shard *shard, size_t column) {
    ki_block *block = &worker->block;
    ki_cell *room = (ki_cell *)worker->cells.data;
    if (column != KI_NO_COLUMN)
        return ki_block_column(block, shard->columns[column].field, room);
    return (ki_cells){block->text.data, memset(room, 0, ki_block_rows(block) * sizeof *room),
                      ki_block_rows(block)};
}

static ki_cells cells_to_judge(ki_worker *worker, const ki_shard *shard, size_t column,
                               const ki_rules **rules) {
    ki_cells cells = ki_rows_column(worker, shard, column);
    *rules = &shard->rules[column == KI_NO_COLUMN ? 0 : column];
    ki_apply_cell_flags(*rules, &cells);
    return cells;
}

/* Converting is quicker than judging, so that shows which columns have misfits. */
static kingest_status mark_misfits(ki_worker *worker, const ki_shard *shard, uint32_t *verdicts) {
    for (size_t column = 0; column < shard->column_count; column++) {
        const ki_rules *rules = &shard->rules[column];
        if (!ki_can_misfit(rules))
            continue;
        ki_cells cells = ki_rows_column(worker, shard, column);
        ki_conversion job = {rules, .evidence.facts = ki_first_facts(rules)};
        ki_vector unused;
        ki_arena_reset(&worker->scratch);
        KI_TRY(
            ki_convert(&worker->converter, &job, &cells, &worker->scratch, &unused, &worker->err));
        for (size_t row = 0; ki_surely_text(job.evidence.facts) && row < cells.count; row++)
            if (!verdicts[row] && ki_judge_any(ki_cell_text(&cells, row), rules) == KI_HAS_ODD)
                verdicts[row] = (uint32_t)shard->columns[column].field + 1;
    }
    return KINGEST_OK;
}

static kingest_status start_verdicts(ki_worker *worker, const ki_shard *shard, uint32_t **out) {
    size_t size = ki_block_rows(&worker->block) * sizeof **out;
    *out = (uint32_t *)ki_buffer_reserve(&worker->verdicts, size);
    if (!*out)
        return ki_out_of_memory(&worker->err);
    return mark_misfits(worker, shard, memset(*out, 0, size));
}

kingest_status ki_rows_reject_misfits(ki_worker *worker, const ki_shard *shard) {
    uint32_t *verdicts;
    KI_TRY(start_verdicts(worker, shard, &verdicts));
    return ki_block_reject(&worker->block, verdicts, &worker->err);
}

static kingest_status refuse_doubt(ki_worker *worker, const ki_shard *shard, const ki_where *where,
                                   const ki_rules *rules, ki_span cell, size_t row) {
    ki_doubt doubt = ki_cell_meanings(cell, rules, shard->layout.decimal_commas).doubt;
    return ki_fail(&worker->err, KINGEST_EUSAGE,
                   "%s: --where '%s' judges each cell alone, and '%.*s' on line %" PRIu64
                   " can be read in two ways; %s",
                   shard->path, where->text, (int)cell.size, cell.data,
                   ki_block_line_of_row(&worker->block, row), ki_advise(doubt).remedy);
}

static kingest_status test_where(ki_worker *worker, const ki_shard *shard, const ki_row_test *test,
                                 uint32_t *verdicts, ki_row_counts *counts) {
    static const uint32_t verdict_of[] = {[KI_FAILS] = KI_FILTERED, [KI_UNCOMPARED] = UNCOMPARED};
    const ki_rules *rules;
    ki_cells cells = cells_to_judge(worker, shard, test->column, &rules);
    for (size_t row = 0; row < cells.count; row++) {
        if (verdicts[row])
            continue;
        ki_span cell = ki_cell_text(&cells, row);
        ki_outcome outcome = ki_where_test(test->where, cell, rules, shard->layout.decimal_commas);
        if (outcome == KI_IN_DOUBT)
            return refuse_doubt(worker, shard, test->where, rules, cell, row);
        verdicts[row] = verdict_of[outcome];
        counts->null_like_tested |= test->where->operation >= KI_IS_NULL && !ki_is_null(cell) &&
                                    ki_is_null_like(ki_span_trim(cell));
    }
    return KINGEST_OK;
}

static uint32_t draw(const ki_settings *settings, uint64_t ticket) {
    return ki_hash_evenly(ticket, settings->seed) < settings->sample_share ? 0 : KI_FILTERED;
}

static void sample_keys(ki_worker *worker, const ki_settings *settings, const ki_shard *shard,
                        size_t column, uint32_t *verdicts) {
    const ki_rules *rules;
    ki_cells cells = cells_to_judge(worker, shard, column, &rules);
    for (size_t row = 0; row < cells.count; row++)
        if (!verdicts[row])
            verdicts[row] = draw(settings, ki_cell_hash(ki_cell_text(&cells, row), rules,
                                                        shard->layout.decimal_commas));
}

static kingest_status select_rows(ki_worker *worker, const ki_settings *settings,
                                  const ki_shard *shard, ki_row_place place, ki_row_counts *out) {
    ki_block *block = &worker->block;
    size_t rows = ki_block_rows(block), row = 0;
    uint32_t *verdicts;
    KI_TRY(start_verdicts(worker, shard, &verdicts));
    for (const ki_row_test *test = shard->tests; test && test < shard->tests + shard->test_count;
         test++) {
        if (test->where)
            KI_TRY(test_where(worker, shard, test, verdicts, out));
        else
            sample_keys(worker, settings, shard, test->column, verdicts);
    }
    bool by_row = settings->options.sample && !settings->options.sample_by;
    for (uint64_t kept = 0; row < rows && kept < place.quota; kept += !verdicts[row++]) {
        if (by_row && !verdicts[row])
            verdicts[row] = draw(settings, place.salt + place.first_row + row);
        out->uncompared += verdicts[row] == UNCOMPARED;
        verdicts[row] = verdicts[row] == UNCOMPARED ? KI_FILTERED : verdicts[row];
        out->filtered += verdicts[row] == KI_FILTERED;
        out->limited = kept + !verdicts[row] == place.quota;
    }
    if (out->limited)
        ki_block_cut(block, row);
    return ki_block_reject(block, verdicts, &worker->err);
}

kingest_status ki_rows_select(ki_worker *worker, const ki_settings *settings, const ki_shard *shard,
                              ki_row_place place, ki_row_counts *out) {
    ki_block *block = &worker->block;
    *out = (ki_row_counts){0};
    if (!ki_buffer_reserve(&worker->cells, ki_block_rows(block) * sizeof(ki_cell)))
        return ki_out_of_memory(&worker->err);
    if (shard->test_count || settings->options.sample || ki_block_rows(block) >= place.quota)
        return select_rows(worker, settings, shard, place, out);
    /* The limit must know how many rows count. */
    return settings->options.limit ? ki_rows_reject_misfits(worker, shard) : KINGEST_OK;
}

kingest_status ki_rows_sample_keys(ki_worker *worker, const ki_shard *shard) {
    enum { STRIDE = 16 };
    size_t count = ki_block_rows(&worker->block) / STRIDE;
    uint64_t *hashes = (uint64_t *)ki_buffer_reserve(&worker->keys, count * sizeof *hashes);
    if (!hashes)
        return ki_out_of_memory(&worker->err);
    memset(hashes, 0, count * sizeof *hashes);
    for (size_t key = 0; key < shard->key_count; key++) {
        const ki_rules *rules;
        ki_cells cells = cells_to_judge(worker, shard, shard->keys[key], &rules);
        bool may_merge = rules->fill || rules->float32 || rules->type == KI_FLOAT32;
        for (size_t i = 0; i < count && !may_merge; i++)
            hashes[i] = ki_hash_pair(hashes[i],
                                     ki_cell_hash(ki_cell_text(&cells, i * STRIDE), rules, false));
    }
    worker->key_count = count;
    return KINGEST_OK;
}
