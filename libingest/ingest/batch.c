#include "ingest/batch.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "ingest/rows.h"
#include "schema/judge.h"

/* Stops with *misfit at the first column whose set type some value does not fit. */
static kingest_status convert_columns(ki_worker *worker, const ki_shard *shard, ki_lesson *lessons,
                                      ki_arena *arena, ki_batch *batch, bool *misfit) {
    for (size_t column = 0; column < shard->column_count && !*misfit; column++) {
        ki_lesson *lesson = &lessons[column];
        ki_cells cells = ki_rows_column(worker, shard, column);
        ki_conversion job = {&shard->rules[column], shard->among_commas, lesson->count_odd,
                             .evidence.facts = lesson->known};
        KI_TRY(ki_convert(&worker->converter, &job, &cells, arena, &batch->vectors[column],
                          &worker->err));
        *misfit = ki_can_misfit(job.rules) && (job.evidence.facts & KI_HAS_ODD);
        if (job.evidence.odd_line)
            job.evidence.odd_line =
                lesson->want_odd_line
                    ? ki_block_line_of_row(&worker->block, job.evidence.odd_line - 1)
                    : 0;
        lesson->evidence = job.evidence;
    }
    return KINGEST_OK;
}

static void describe(const ki_shard *shard, const ki_bad_row *row, ki_buffer *out) {
    out->size = 0;
    for (size_t i = 0; row->fault == KI_MISFIT && i < shard->column_count; i++)
        if (shard->columns[i].field == row->detail)
            ki_buffer_printf(out, "a value in column %s that does not fit %s",
                             shard->layout.names.items[row->detail],
                             ki_type_name(shard->rules[i].type));
    ki_describe_fault(&shard->layout, row, out);
}

static kingest_status write_bad_rows(ki_worker *worker, const ki_settings *settings,
                                     const ki_shard *shard, ki_arena *arena, ki_batch *batch) {
    const ki_block *block = &worker->block;
    const ki_bad_row *rows = (const ki_bad_row *)block->bad_rows.data;
    ki_buffer *json = &worker->bytes, reason = {0};
    kingest_status status = KINGEST_OK;
    uint64_t line = block->first_line;
    json->size = 0;
    for (size_t i = 0, counted = 0; i < batch->rows.rejected && status == KINGEST_OK;
         counted = rows[i++].start) {
        line += ki_count_byte(block->text.data + counted, rows[i].start - counted,
                              shard->layout.dialect.newline);
        batch->rows.first_rejected_line = i ? batch->rows.first_rejected_line : line;
        describe(shard, &rows[i], &reason);
        if (settings->bad_rows == KI_FAIL)
            status = ki_fail(&worker->err, KINGEST_EDATA,
                             "%s: line %" PRIu64 " has %s. --bad-rows "
                             "set-aside writes the table without such rows",
                             shard->path, line, ki_buffer_string(&reason));
        ki_buffer_text(json, "{\"file\": ");
        ki_append_quoted(json, ki_span_of(shard->path));
        ki_buffer_printf(json, ", \"line\": %" PRIu64 ", \"reason\": ", line);
        ki_append_quoted(json, ki_span_of(ki_buffer_string(&reason)));
        ki_buffer_text(json, ", \"row\": ");
        ki_append_quoted(json, (ki_span){block->text.data + rows[i].start, rows[i].size});
        ki_buffer_text(json, "}\n");
    }
    char *kept = ki_arena_alloc(arena, json->size);
    if (!kept || json->failed || reason.failed)
        status = ki_out_of_memory(&worker->err);
    else
        batch->rejected = (ki_span){memcpy(kept, json->data, json->size), json->size};
    ki_buffer_free(&reason);
    return status;
}

kingest_status ki_batch_make(ki_worker *worker, const ki_settings *settings, const ki_shard *shard,
                             ki_row_counts selected, ki_arena *arena, ki_batch **out) {
    ki_block *block = &worker->block;
    KI_TRY(ki_check_utf8((ki_span){block->text.data, block->text.size},
                         shard->layout.dialect.newline, block->first_line, shard->path,
                         &worker->err));
    ki_batch *batch =
        ki_arena_alloc(arena, sizeof *batch + shard->column_count * sizeof(ki_vector));
    if (!batch)
        return ki_out_of_memory(&worker->err);
    ki_lesson *lessons = (ki_lesson *)worker->lessons.data;
    bool misfit = false;
    KI_TRY(convert_columns(worker, shard, lessons, arena, batch, &misfit));
    if (misfit) { /* rare, so it is not looked for first */
        misfit = false;
        KI_TRY(ki_rows_reject_misfits(worker, shard));
        KI_TRY(convert_columns(worker, shard, lessons, arena, batch, &misfit));
    }
    if (misfit)
        return ki_fail(&worker->err, KINGEST_EINTERNAL, "%s: a value was judged in two ways",
                       shard->path);
    *batch = (ki_batch){.rows = {.kept = ki_block_rows(block),
                                 .filtered = ki_block_repeats(block),
                                 .repeats = ki_block_repeats(block),
                                 .rejected = ki_block_bad_rows(block),
                                 .bare = ki_block_bare_rows(block)}};
    ki_row_counts_add(&batch->rows, &selected);
    *out = batch;
    return batch->rows.rejected ? write_bad_rows(worker, settings, shard, arena, batch)
                                : KINGEST_OK;
}

kingest_status ki_batch_take_examples(ki_worker *worker, ki_shard *shard) {
    enum { EXAMPLES = 3, LONGEST = 60 };
    for (size_t column = 0; column < shard->column_count; column++) {
        kingest_strings *examples = &shard->examples[column];
        ki_cells cells = ki_rows_column(worker, shard, column);
        for (size_t row = 0; row < cells.count && examples->count < EXAMPLES; row++) {
            ki_span cell = ki_cell_text(&cells, row);
            cell.size = ki_utf8_cut(cell.data, strnlen(cell.data, cell.size), LONGEST);
            bool skip = ki_is_null_like(ki_span_trim(cell)) ||
                        ki_is_named_null(cell, &shard->rules[column]);
            for (size_t i = 0; i < examples->count; i++)
                skip |= ki_span_equal(cell, ki_span_of(examples->items[i]));
            if (!skip)
                KI_TRY(ki_strings_add(examples, &worker->err, "%.*s", (int)cell.size, cell.data));
        }
    }
    return KINGEST_OK;
}
