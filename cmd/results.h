/* What ingest, schema and ls show alike. */
#pragma once

#include "cli.h"

/* Prints the report in a format of kingest_report_format(). Returns an exit code. */
int cli_print_as(const kingest_report *report, const char *format);
/* Says the notes, unless quiet, and the failures. With `of_tables`, the tables' notes too. */
void cli_say_notes(const cli_arguments *arguments, const kingest_report *report, bool of_tables);
/* "s" unless the count is 1. */
const char *cli_plural(uint64_t count);
