#include "ingest/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ingest/flags.h"
#include "ingest/notes.h"
#include "report/model.h"
#include "report/notes.h"

/* What DataFrame.memory_usage(deep=True) gives in pandas 3, after a plain read_parquet(). */
static uint64_t pandas_bytes(const kingest_column *column, ki_type type, uint64_t rows,
                             uint64_t text_size) {
    enum { POINTER = 8, OFFSET = 8, DATE_OBJECT = 32, NONE_OBJECT = 16 };
    static const uint8_t widths[KI_TYPE_COUNT] = {
        [KI_BOOL] = 1,  [KI_INT8] = 1,    [KI_INT16] = 2,   [KI_INT32] = 4,
        [KI_INT64] = 8, [KI_FLOAT32] = 4, [KI_FLOAT64] = 8, [KI_TIMESTAMP] = 8};
    uint64_t values = rows - column->nulls, distinct = column->distinct;
    if (type == KI_STRING)
        return rows * OFFSET + text_size + (column->nulls ? (rows + 7) / 8 : 0);
    if (type == KI_DATE)
        return rows * POINTER + values * DATE_OBJECT + column->nulls * NONE_OBJECT;
    if (type == KI_CATEGORY)
        return rows * (distinct < INT8_MAX    ? 1
                       : distinct < INT16_MAX ? 2
                                              : 4) +
               distinct * (OFFSET + (values ? (text_size + values / 2) / values : 0));
    bool masked = column->nulls && (type == KI_BOOL || ki_type_is_integer(type));
    return rows * (widths[type] + masked);
}

static kingest_status summarize_column(const ki_table *table, size_t index, kingest_column *out,
                                       kingest_error *err) {
    const ki_table_column *column = &table->columns[index];
    ki_finding *finding = table->findings ? &table->findings->columns[index] : NULL;
    ki_doubt doubt = column->reading.doubt;
    *out = finding ? finding->figures : ki_report_blank_column();
    out->name = strdup(column->name);
    out->type = ki_type_name(column->reading.type);
    out->set = column->rules->set;
    out->undecided = column->reading.type == KI_STRING &&
                     (doubt == KI_DOUBT_EMPTY || doubt == KI_DOUBT_DECIMAL ||
                      doubt == KI_DOUBT_ORDER || doubt == KI_DOUBT_CODES);
    out->utc = column->reading.utc;
    out->nulls = ki_table_nulls(column);
    if (finding) {
        finding->figures = (kingest_column){.distinct = out->distinct};
        out->pandas_bytes =
            pandas_bytes(out, column->reading.type, table->rows.kept, finding->text_size);
    }
    for (size_t i = 0; column->examples && i < column->examples->count; i++)
        KI_TRY(ki_strings_add(&out->examples, err, "%s", column->examples->items[i]));
    return out->name ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status summarize_shards(const ki_table *table, kingest_table *out,
                                       kingest_error *err) {
    uint64_t first_row = 0;
    for (size_t i = 0; i < table->shard_count; i++) {
        const ki_shard *shard = table->shards[i];
        kingest_shard *summary = &out->shards[out->shard_count++];
        *summary = (kingest_shard){strdup(ki_shard_label(shard)), first_row, shard->rows.kept,
                                   *shard->checksum ? strdup(shard->checksum) : NULL};
        if (!summary->path || (*shard->checksum && !summary->checksum))
            return ki_out_of_memory(err);
        first_row += shard->rows.kept;
    }
    return KINGEST_OK;
}

static kingest_status summarize_sources(const ki_run *run, const ki_table *table,
                                        kingest_table *out, kingest_error *err) {
    ki_map listed = {0};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < table->shard_count && status == KINGEST_OK; i++) {
        size_t input = table->shards[i]->input,
               *times = ki_map_at(&listed, run->sources.items[input]);
        if (!times)
            status = ki_out_of_memory(err);
        else if (++*times == 1)
            status = ki_summarize_input(run, input, &out->sources, &out->source_count, err);
    }
    ki_map_free(&listed);
    return status;
}

static kingest_status summarize_stored(const ki_run *run, const ki_table *table, kingest_table *out,
                                       kingest_error *err) {
    for (size_t i = 0; i < table->key_count; i++)
        KI_TRY(ki_strings_add(&out->partition_by, err, "%s", table->columns[table->keys[i]].name));
    for (size_t i = 0; i < table->files.count; i++)
        KI_TRY(ki_strings_add(&out->files, err, "%s", table->files.items[i]));
    if (!(out->fingerprint = ki_format("%016" PRIx64, table->planned->origin)))
        return ki_out_of_memory(err);
    KI_TRY(summarize_sources(run, table, out, err));
    KI_TRY(ki_flags_of(&run->settings.options, &out->options, err));
    if (!table->findings)
        return KINGEST_OK;
    out->pandas_bytes = 0;
    for (size_t i = 0; i < out->column_count; i++)
        out->pandas_bytes += out->columns[i].pandas_bytes;
    return ki_notes_of_profile(out, err);
}

kingest_status ki_summarize(const ki_run *run, const ki_table *table, kingest_table *out,
                            kingest_error *err) {
    const ki_row_counts *rows = &table->rows;
    *out = (kingest_table){
        .name = strdup(table->planned->name),
        .rows_read = rows->kept + rows->filtered + rows->rejected,
        .rows_written = rows->kept,
        .rows_filtered = rows->filtered,
        .rows_rejected = rows->rejected,
        .sampled = rows->sampled,
        .checksum_reached = !rows->limited,
        .bytes = table->bytes,
        .pandas_bytes = KINGEST_UNKNOWN_SIZE,
        .parts = table->parts,
        .partitions = table->partitions,
        .columns = calloc(table->column_count, sizeof *out->columns),
        .shards = calloc(table->shard_count, sizeof *out->shards),
    };
    if (!out->name || !out->columns || !out->shards)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < table->column_count; i++)
        KI_TRY(summarize_column(table, i, &out->columns[out->column_count++], err));
    KI_TRY(summarize_shards(table, out, err));
    KI_TRY(ki_table_notes(table, run->mode == KI_INGEST, &out->notes, err));
    return run->mode == KI_INGEST ? summarize_stored(run, table, out, err) : KINGEST_OK;
}
