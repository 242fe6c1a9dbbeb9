#include "ingest/summary.h"

#include <stdlib.h>

#include "column/print.h"
#include "ingest/notes.h"

static char *printed(ki_type type, ki_value value) {
    char text[KI_LONGEST_VALUE];
    ki_print_value(type, value, text);
    return strdup(text);
}

static kingest_status summarize_column(const ki_table_column *column, kingest_column *out,
                                       kingest_error *err) {
    ki_type type = column->reading.type;
    ki_doubt doubt = column->reading.doubt;
    *out = (kingest_column){
        .name = strdup(column->name),
        .type = ki_type_name(type),
        .set = column->rules->set,
        .undecided = doubt == KI_DOUBT_EMPTY || doubt == KI_DOUBT_DECIMAL ||
                     doubt == KI_DOUBT_ORDER || doubt == KI_DOUBT_CODES,
        .utc = column->reading.utc,
        .nulls = ki_table_nulls(column),
        .min = column->bounded ? printed(type, column->min) : NULL,
        .max = column->bounded ? printed(type, column->max) : NULL,
    };
    if (!out->name || (column->bounded && (!out->min || !out->max)))
        return ki_out_of_memory(err);
    for (size_t i = 0; column->examples && i < column->examples->count; i++)
        KI_TRY(ki_strings_add(&out->examples, err, "%s", column->examples->items[i]));
    return KINGEST_OK;
}

kingest_status ki_summarize(const ki_table *table, bool stored, kingest_table *out,
                            kingest_error *err) {
    const ki_row_counts *rows = &table->rows;
    *out = (kingest_table){
        .name = strdup(table->planned->name),
        .rows_read = rows->kept + rows->filtered + rows->rejected,
        .rows_written = rows->kept,
        .rows_filtered = rows->filtered,
        .rows_rejected = rows->rejected,
        .sampled = rows->sampled,
        .bytes = table->bytes,
        .parts = table->parts,
        .columns = calloc(table->column_count, sizeof *out->columns),
        .shards = calloc(table->shard_count, sizeof *out->shards),
    };
    if (!out->name || !out->columns || !out->shards)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < table->column_count; i++)
        KI_TRY(summarize_column(&table->columns[i], &out->columns[out->column_count++], err));
    for (uint64_t first_row = 0; out->shard_count < table->shard_count; out->shard_count++) {
        const ki_shard *shard = table->shards[out->shard_count];
        out->shards[out->shard_count] =
            (kingest_shard){strdup(shard->path), first_row, shard->rows.kept};
        if (!out->shards[out->shard_count].path)
            return ki_out_of_memory(err);
        first_row += shard->rows.kept;
    }
    return ki_table_notes(table, stored, &out->notes, err);
}

kingest_status ki_summarize_run(ki_run *run, kingest_error *err) {
    (void)run, (void)err;
    return KINGEST_OK;
}
