/* A report owns its strings, but for column types and the members' table names. */
#include "report/model.h"

#include <math.h>
#include <stdlib.h>

#include "column/decimal.h"
#include "column/number.h"

#define KEYED(type, key, member, holds) key, KI_HOLDS_##holds, .offset = offsetof(type, member)
#define FIELD(type, member, holds) KEYED(type, #member, member, holds)
#define LIST(type, member, count, record)                                                          \
    FIELD(type, member, RECORDS), true, NULL, &(record), offsetof(type, count)

static const ki_report_field origin_fields[] = {
    {FIELD(kingest_origin, name, TEXT), .always = true},
    {FIELD(kingest_origin, version, TEXT)},
    {FIELD(kingest_origin, checksum, TEXT)},
    {FIELD(kingest_origin, bytes, COUNT)},
    {0},
};
static const ki_report_record origin = {sizeof(kingest_origin), true, origin_fields};

static const ki_report_field shard_fields[] = {
    {KEYED(kingest_shard, "file", path, TEXT), .always = true},
    {FIELD(kingest_shard, first_row, COUNT)},
    {FIELD(kingest_shard, rows, COUNT)},
    {FIELD(kingest_shard, checksum, TEXT)},
    {0},
};
static const ki_report_record shard = {sizeof(kingest_shard), true, shard_fields};

static const ki_report_field column_fields[] = {
    {FIELD(kingest_column, name, TEXT), .always = true},
    {FIELD(kingest_column, type, TYPE)},
    {FIELD(kingest_column, set, FLAG)},
    {FIELD(kingest_column, undecided, FLAG)},
    {FIELD(kingest_column, utc, FLAG)},
    {FIELD(kingest_column, nulls, COUNT)},
    {FIELD(kingest_column, examples, TEXTS)},
    {FIELD(kingest_column, min, VALUE)},
    {FIELD(kingest_column, max, VALUE)},
    {FIELD(kingest_column, mean, REAL)},
    {FIELD(kingest_column, stddev, REAL)},
    {FIELD(kingest_column, min_length, COUNT)},
    {FIELD(kingest_column, max_length, COUNT)},
    {FIELD(kingest_column, mean_length, REAL)},
    {FIELD(kingest_column, pandas_bytes, COUNT)},
    {FIELD(kingest_column, estimated, FLAG),
     .when_set = "[\"distinct\", \"quartiles\", \"histogram\", \"top\"]"},
    {FIELD(kingest_column, sample, COUNT)},
    {FIELD(kingest_column, distinct, COUNT)},
    {FIELD(kingest_column, quartiles, VALUES)},
    {FIELD(kingest_column, histogram, FREQUENCIES)},
    {FIELD(kingest_column, top, FREQUENCIES)},
    {FIELD(kingest_column, first, VALUES)},
    {0},
};
const ki_report_record ki_record_of_column = {sizeof(kingest_column), true, column_fields};

static const ki_report_field table_fields[] = {
    {FIELD(kingest_table, name, TEXT), .always = true},
    {FIELD(kingest_table, rows_read, COUNT)},
    {FIELD(kingest_table, rows_written, COUNT)},
    {FIELD(kingest_table, rows_filtered, COUNT)},
    {FIELD(kingest_table, rows_rejected, COUNT)},
    {FIELD(kingest_table, checksum_reached, FLAG), .always = true},
    {FIELD(kingest_table, bytes, COUNT)},
    {FIELD(kingest_table, pandas_bytes, COUNT)},
    {FIELD(kingest_table, parts, COUNT)},
    {FIELD(kingest_table, partition_by, TEXTS), .always = true},
    {FIELD(kingest_table, partitions, COUNT)},
    {FIELD(kingest_table, fingerprint, TEXT)},
    {LIST(kingest_table, sources, source_count, origin)},
    {FIELD(kingest_table, options, TEXTS), .always = true},
    {LIST(kingest_table, shards, shard_count, shard)},
    {FIELD(kingest_table, notes, TEXTS), .always = true},
    {LIST(kingest_table, columns, column_count, ki_record_of_column)},
    {FIELD(kingest_table, files, TEXTS)},
    {0},
};
const ki_report_record ki_record_of_table = {sizeof(kingest_table), false, table_fields};

static const ki_report_field report_fields[] = {
    {KEYED(kingest_report, "kingest_version", version, TEXT)},
    {LIST(kingest_report, sources, source_count, origin)},
    {FIELD(kingest_report, options, TEXTS), .always = true},
    {FIELD(kingest_report, threads, COUNT)},
    {FIELD(kingest_report, bytes_in, COUNT)},
    {FIELD(kingest_report, bytes_out, COUNT)},
    {FIELD(kingest_report, files_copied, COUNT)},
    {FIELD(kingest_report, seconds, REAL)},
    {FIELD(kingest_report, peak_memory, COUNT)},
    {FIELD(kingest_report, notes, TEXTS), .always = true},
    {FIELD(kingest_report, failures, TEXTS), .always = true},
    {LIST(kingest_report, tables, table_count, ki_record_of_table)},
    {0},
};
const ki_report_record ki_record_of_report = {sizeof(kingest_report), false, report_fields};

kingest_column ki_report_blank_column(void) {
    kingest_column column = {.mean = NAN, .stddev = NAN, .mean_length = NAN};
    column.min_length = column.max_length = column.pandas_bytes = KINGEST_UNKNOWN_SIZE;
    column.sample = column.distinct = KINGEST_UNKNOWN_SIZE;
    return column;
}

ki_type ki_report_type(const kingest_column *column) {
    ki_type type = KI_STRING;
    return ki_type_parse(ki_span_of(column->type), &type) ? type : KI_STRING;
}

double ki_report_real(const char *text) {
    ki_number number;
    double real;
    ki_decimal_prepare();
    return text && ki_number_parse(ki_span_of(text), '.', &number) &&
                   ki_number_to_real(&number, KI_FLOAT64, &real)
               ? real
               : NAN;
}

static void free_frequencies(kingest_frequencies *list) {
    for (size_t i = 0; i < list->count; i++)
        free((char *)list->items[i].value);
    free(list->items);
}

void ki_report_free_record(const ki_report_record *record, void *data) {
    for (const ki_report_field *field = record->fields; field->key; field++) {
        void *place = (char *)data + field->offset;
        if (field->holds == KI_HOLDS_TEXTS || field->holds == KI_HOLDS_VALUES)
            ki_strings_free(place);
        if (field->holds == KI_HOLDS_FREQUENCIES)
            free_frequencies(place);
        size_t count = field->records ? *(size_t *)((char *)data + field->count_offset) : 0;
        for (size_t i = 0; i < count; i++)
            ki_report_free_record(field->records, *(char **)place + i * field->records->size);
        if (field->holds == KI_HOLDS_TEXT || field->holds == KI_HOLDS_VALUE || field->records)
            free(*(void **)place);
    }
}

void kingest_report_free(kingest_report *report) {
    if (!report)
        return;
    ki_report_free_record(&ki_record_of_report, report);
    for (size_t i = 0; i < report->member_count; i++)
        free((char *)report->members[i].path);
    free(report->members);
    free((char *)report->out);
    free(report);
}
