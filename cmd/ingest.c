#include "known.h"
#include "results.h"
#include "terminal.h"

enum { MOST_TABLES_SHOWN = 50, WIDEST_NAME = 40 };

static void print_tables(const kingest_report *report) {
    size_t shown =
        report->table_count < MOST_TABLES_SHOWN ? report->table_count : MOST_TABLES_SHOWN;
    size_t width = 0;
    for (size_t i = 0; i < shown; i++)
        width = cli_widen(width, report->tables[i].name, WIDEST_NAME);
    for (const kingest_table *table = report->tables; table < report->tables + shown; table++) {
        cli_put_cell(stdout, table->name, width);
        printf(" %13s row%-1s %5zu column%-1s %9s", kingest_show_count(table->rows_written).text,
               cli_plural(table->rows_written), table->column_count,
               cli_plural(table->column_count), kingest_show_bytes(table->bytes).text);
        if (table->rows_rejected)
            printf("  %s set aside", kingest_show_count(table->rows_rejected).text);
        printf("%s\n", table->up_to_date ? "  up to date" : "");
    }
    if (shown < report->table_count)
        printf("and %zu more, which report.json lists\n", report->table_count - shown);
}

/* A failing command does not stop a notebook, so the last line says plainly how the run ended. */
static void print_ending(const kingest_report *report) {
    uint64_t rows = 0, rejected = 0;
    for (size_t i = 0; i < report->table_count; i++) {
        rows += report->tables[i].rows_written;
        rejected += report->tables[i].rows_rejected;
    }
    size_t failures = report->failures.count;
    if (failures)
        printf("Failed in part, with %zu error%s. Written all the same: ", failures,
               cli_plural(failures));
    else if (rejected)
        printf("Done, with %s bad row%s set aside: ", kingest_show_count(rejected).text,
               cli_plural(rejected));
    else
        printf("Done: ");
    printf("%zu table%s, %s row%s", report->table_count, cli_plural(report->table_count),
           kingest_show_count(rows).text, cli_plural(rows));
    if (report->files_copied)
        printf(" and %s copied file%s", kingest_show_count(report->files_copied).text,
               cli_plural(report->files_copied));
    printf(" in ");
    cli_put(stdout, report->out);
    printf(" (%.2f s)\n", report->seconds);
}

int cli_ingest(const cli_arguments *arguments) {
    kingest_error err;
    kingest_report *report;
    kingest_status status = kingest_ingest(arguments->operands, &arguments->options, &report, &err);
    if (!report)
        return cli_fail(&err);
    cli_end_progress();
    bool summary =
        !arguments->quiet && !arguments->json && (report->table_count || report->files_copied);
    int code = arguments->json ? cli_print_as(report, "report") : 0;
    if (summary)
        print_tables(report);
    cli_say_notes(arguments, report, true);
    if (summary)
        print_ending(report);
    if (arguments->quiet && report->rows_set_aside) /* or the exit code would have no reason */
        cli_say("warning", "bad rows were set aside in rejected/");
    if (!code)
        code = status == KINGEST_OK && report->rows_set_aside ? EXIT_ROWS_SET_ASIDE
                                                              : cli_exit_code(status);
    cli_remember(arguments, report);
    kingest_report_free(report);
    return code;
}
