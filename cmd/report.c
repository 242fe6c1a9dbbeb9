#include <string.h>

#include "results.h"
#include "table.h"
#include "terminal.h"

enum { MOST_COLUMNS_UNASKED = 200 };

typedef struct {
    const char *title;
    bool figures;
} heading;

static void add_headings(cli_table *shown, const heading *headings) {
    for (; headings->title; headings++)
        cli_table_column(shown, headings->title, headings->figures);
}

static void print_line(const char *label, const char *text) {
    printf("%s", label);
    cli_put(stdout, text);
    printf("\n");
}

static void print_lines(const char *label, kingest_strings lines) {
    for (size_t i = 0; i < lines.count; i++)
        print_line(label, lines.items[i]);
}

static int print_overview(const kingest_report *report) {
    cli_table shown = {.keys = 1};
    add_headings(&shown, (const heading[]){{"table", false},
                                           {"rows", true},
                                           {"columns", true},
                                           {"filtered", true},
                                           {"set aside", true},
                                           {"Parquet", true},
                                           {"in pandas", true},
                                           {0}});
    for (const kingest_table *t = report->tables; t < report->tables + report->table_count; t++) {
        cli_table_cell(&shown, t->name);
        uint64_t counts[] = {t->rows_written, t->column_count, t->rows_filtered, t->rows_rejected};
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            cli_table_cell(&shown, kingest_show_count(counts[i]).text);
        cli_table_cell(&shown, kingest_show_bytes(t->bytes).text);
        cli_table_cell(&shown, kingest_show_bytes(t->pandas_bytes).text);
    }
    return cli_table_print(&shown);
}

static void add_column(cli_table *shown, const kingest_column *c, uint64_t rows) {
    const char *about = c->estimated ? "~" : "";
    cli_table_cell(shown, c->name);
    cli_table_cell(shown, c->type);
    cli_table_cell(shown, c->nulls ? kingest_show_share(c->nulls, rows).text : "0");
    cli_table_printf(shown, "%s%s", about,
                     c->distinct == KINGEST_UNKNOWN_SIZE ? ""
                                                         : kingest_show_count(c->distinct).text);
    cli_table_cell(shown, kingest_show_value(c, c->min).text);
    if (c->quartiles.count > 1)
        cli_table_printf(shown, "%s%s", about, kingest_show_value(c, c->quartiles.items[1]).text);
    else
        cli_table_cell(shown, NULL);
    cli_table_cell(shown, kingest_show_value(c, c->max).text);
    cli_table_cell(shown, kingest_show_real(c->mean).text);
    cli_table_cell(shown, kingest_show_real(c->stddev).text);
    if (c->top.count)
        cli_table_printf(shown, "%s%s %s", about,
                         kingest_show_share(c->top.items->count, rows - c->nulls).text,
                         kingest_show_value(c, c->top.items->value).text);
    else
        cli_table_cell(shown, NULL);
}

static int print_table(const kingest_table *table) {
    cli_put(stdout, table->name);
    printf(": %s row%s read = %s written + %s filtered + %s set aside\n",
           kingest_show_count(table->rows_read).text, cli_plural(table->rows_read),
           kingest_show_count(table->rows_written).text,
           kingest_show_count(table->rows_filtered).text,
           kingest_show_count(table->rows_rejected).text);
    cli_table shown = {.keys = 1};
    add_headings(&shown, (const heading[]){{"column", false},
                                           {"type", false},
                                           {"null", true},
                                           {"distinct", true},
                                           {"min", false},
                                           {"median", false},
                                           {"max", false},
                                           {"mean", true},
                                           {"stddev", true},
                                           {"most frequent", false},
                                           {0}});
    for (size_t i = 0; i < table->column_count; i++)
        add_column(&shown, &table->columns[i], table->rows_written);
    int code = cli_table_print(&shown);
    print_lines("note: ", table->notes);
    if (!table->checksum_reached)
        printf("note: reading stopped before the source's checksum\n");
    return code;
}

static void print_run(const kingest_report *report) {
    print_lines("note: ", report->notes);
    print_lines("failed: ", report->failures);
    for (size_t i = 0; i < report->source_count; i++)
        print_line("source: ", report->sources[i].name);
    print_lines("option: ", report->options);
    printf("The last run read %s and wrote %s in %.2f s, in %s of memory.\n",
           kingest_show_bytes(report->bytes_in).text, kingest_show_bytes(report->bytes_out).text,
           report->seconds, kingest_show_bytes(report->peak_memory).text);
}

static int print_all(const kingest_report *report) {
    size_t columns = 0;
    for (size_t i = 0; i < report->table_count; i++)
        columns += report->tables[i].column_count;
    int code = print_overview(report);
    for (size_t i = 0; i < report->table_count && columns <= MOST_COLUMNS_UNASKED && !code; i++) {
        printf("\n");
        code = print_table(&report->tables[i]);
    }
    printf("\n");
    print_run(report);
    if (columns > MOST_COLUMNS_UNASKED)
        printf("kingest report OUT TABLE shows a table's columns and notes.\n");
    return code;
}

static int print_one(const cli_arguments *arguments, const kingest_report *report) {
    const char *name = arguments->operands.items[1];
    for (kingest_table *t = report->tables; t < report->tables + report->table_count; t++) {
        if (strcmp(t->name, name) != 0)
            continue;
        kingest_report alone = *report;
        alone.tables = t;
        alone.table_count = 1;
        return arguments->json ? cli_print_as(&alone, "report") : print_table(t);
    }
    kingest_error err;
    cli_usage_error(&err, "%s has no table %s. kingest report %s lists its tables", report->out,
                    name, report->out);
    return cli_fail(&err);
}

int cli_report(const cli_arguments *arguments) {
    kingest_error err;
    kingest_report *report;
    if (kingest_report_load(arguments->operands.items[0], &report, &err) != KINGEST_OK)
        return cli_fail(&err);
    int code = arguments->operands.count > 1 ? print_one(arguments, report)
               : arguments->json             ? cli_print_as(report, "report")
                                             : print_all(report);
    kingest_report_free(report);
    return code;
}
