#include <stdlib.h>

#include "known.h"
#include "results.h"
#include "terminal.h"

enum { WIDEST_NAME = 40, WIDEST_EXAMPLE = 24 };

static void print_table(const kingest_table *table) {
    size_t width = sizeof "column" - 1;
    for (size_t i = 0; i < table->column_count; i++)
        width = cli_widen(width, table->columns[i].name, WIDEST_NAME);
    cli_put(stdout, table->name);
    printf(": %zu column%s, from %s %s row%s\n  %-*s  %-9s %6s  examples\n", table->column_count,
           cli_plural(table->column_count), table->sampled ? "the first" : "all",
           kingest_show_count(table->rows_written).text, cli_plural(table->rows_written),
           (int)width, "column", "type", "null");
    for (const kingest_column *c = table->columns; c < table->columns + table->column_count; c++) {
        printf("  ");
        cli_put_cell(stdout, c->name, width);
        printf("  %-9s %5.1f%%", c->type,
               c->nulls ? 100 * (double)c->nulls / (double)table->rows_written : 0);
        for (size_t i = 0; i < c->examples.count; i++) {
            printf("%s", i ? " | " : "  ");
            cli_put_cell(stdout, c->examples.items[i],
                         cli_widen(0, c->examples.items[i], WIDEST_EXAMPLE));
        }
        printf("\n");
    }
}

int cli_schema(const cli_arguments *arguments) {
    kingest_error err;
    kingest_report *report = NULL;
    const char *format = arguments->format ? arguments->format : arguments->json ? "json" : NULL;
    char *trial = NULL; /* so that a mistyped format shows before any download */
    if (format && kingest_report_format(&(kingest_report){0}, format, &trial, &err) != KINGEST_OK)
        return cli_fail(&err);
    free(trial);
    kingest_status status =
        kingest_draft(arguments->operands, &arguments->options, arguments->full, &report, &err);
    if (!report)
        return cli_fail(&err);
    cli_end_progress();
    int code = format && report->table_count ? cli_print_as(report, format) : 0;
    for (size_t i = 0; i < report->table_count && !format; i++) {
        printf("%s", i ? "\n" : "");
        print_table(&report->tables[i]);
    }
    cli_say_notes(arguments, report, true);
    const char *file = arguments->options.out;
    if (file && report->table_count &&
        kingest_schema_save(report, file, arguments->options.force, &err) != KINGEST_OK)
        code = cli_fail(&err);
    cli_remember(arguments, report);
    kingest_report_free(report);
    return code ? code : cli_exit_code(status);
}
