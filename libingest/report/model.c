/* A report owns its strings, but for column types and the members' table names. */
#include "kingest/ingest.h"

#include <stdlib.h>

#include "base/text.h"

static void free_table(kingest_table *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        kingest_column *column = &table->columns[i];
        free((char *)column->name);
        free((char *)column->min);
        free((char *)column->max);
        ki_strings_free(&column->examples);
    }
    for (size_t i = 0; i < table->shard_count; i++)
        free((char *)table->shards[i].path);
    free((char *)table->name);
    free(table->columns);
    free(table->shards);
    ki_strings_free(&table->notes);
}

void kingest_report_free(kingest_report *report) {
    if (!report)
        return;
    for (size_t i = 0; i < report->table_count; i++)
        free_table(&report->tables[i]);
    for (size_t i = 0; i < report->member_count; i++)
        free((char *)report->members[i].path);
    free((char *)report->out);
    free(report->tables);
    free(report->members);
    ki_strings_free(&report->notes);
    ki_strings_free(&report->failures);
    free(report);
}
