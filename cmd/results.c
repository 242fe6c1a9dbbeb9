#include "results.h"

#include <stdlib.h>
#include <string.h>

#include "terminal.h"

enum { MOST_NOTES = 50, MOST_TABLES_NAMED = 4 };

int cli_print_as(const kingest_report *report, const char *format) {
    kingest_error err;
    char *text;
    if (kingest_report_format(report, format, &text, &err) != KINGEST_OK)
        return cli_fail(&err);
    (void)fputs(text, stdout); /* main() checks the stream */
    free(text);
    return 0;
}

/* A note, and the tables that have it. */
typedef struct {
    const char *text;
    const char *tables[MOST_TABLES_NAMED];
    size_t count;
} shared_note;

static void say_shared(const shared_note *note) {
    char names[2048] = "", more[48] = "", text[8192];
    for (size_t i = 0; i < note->count && i < MOST_TABLES_NAMED; i++) {
        size_t length = strlen(names);
        (void)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                       note->tables[i]);
    }
    if (note->count > MOST_TABLES_NAMED)
        (void)snprintf(more, sizeof more, " and %zu more", note->count - MOST_TABLES_NAMED);
    (void)snprintf(text, sizeof text, "%s%s: %s", names, more, note->text);
    cli_say("note", text);
}

/* What several tables say alike is said once. */
static void say_notes_of_tables(const kingest_report *report) {
    shared_note notes[MOST_NOTES] = {0}, *end = notes + MOST_NOTES;
    size_t unsaid = 0;
    for (const kingest_table *t = report->tables; t < report->tables + report->table_count; t++) {
        for (size_t i = 0; i < t->notes.count; i++) {
            shared_note *note = notes;
            while (note < end && note->text && strcmp(note->text, t->notes.items[i]) != 0)
                note++;
            unsaid += note == end;
            if (note == end)
                continue;
            note->text = t->notes.items[i];
            if (note->count++ < MOST_TABLES_NAMED)
                note->tables[note->count - 1] = t->name;
        }
    }
    for (const shared_note *note = notes; note < end && note->text; note++)
        say_shared(note);
    char text[64];
    (void)snprintf(text, sizeof text, "and %zu more%s", unsaid,
                   report->out ? ", which the report has" : "");
    if (unsaid)
        cli_say("note", text);
}

void cli_say_notes(const cli_arguments *arguments, const kingest_report *report, bool of_tables) {
    for (size_t i = 0; i < report->notes.count && !arguments->quiet; i++)
        cli_say("note", report->notes.items[i]);
    if (of_tables && !arguments->quiet)
        say_notes_of_tables(report);
    for (size_t i = 0; i < report->failures.count; i++)
        cli_say("error", report->failures.items[i]);
}

const char *cli_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
