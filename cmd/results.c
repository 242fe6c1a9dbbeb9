#include "results.h"

#include <stdlib.h>

#include "terminal.h"

int cli_print_as(const kingest_report *report, const char *format) {
    kingest_error err;
    char *text;
    if (kingest_report_format(report, format, &text, &err) != KINGEST_OK)
        return cli_fail(&err);
    (void)fputs(text, stdout); /* main() checks the stream */
    free(text);
    return 0;
}

void cli_say_notes(const cli_arguments *arguments, const kingest_report *report, bool of_tables) {
    for (size_t i = 0; i < report->notes.count && !arguments->quiet; i++)
        cli_say("note", report->notes.items[i]);
    for (size_t i = 0; i < report->table_count && of_tables && !arguments->quiet; i++) {
        const kingest_table *table = &report->tables[i];
        for (size_t k = 0; k < table->notes.count; k++) {
            char text[4096];
            (void)snprintf(text, sizeof text, "%s: %s", table->name, table->notes.items[k]);
            cli_say("note", text);
        }
    }
    for (size_t i = 0; i < report->failures.count; i++)
        cli_say("error", report->failures.items[i]);
}

const char *cli_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
