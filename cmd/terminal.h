/* What the user sees. Results go to stdout; progress, notes and errors to stderr. */
#pragma once

#include <stdio.h>

#include "kingest/kingest.h"

enum { EXIT_ROWS_SET_ASIDE = 7 };

/* Also makes SIGINT and SIGTERM cancel the run. */
kingest_monitor cli_monitor(bool quiet);
/* Wipes the progress line. Call it before printing a result. */
void cli_end_progress(void);

/* Writes text that came from outside, with control characters spelled out. */
void cli_put(FILE *stream, const char *text);
/* As cli_put(), padded or cut to `width` characters. */
void cli_put_cell(FILE *stream, const char *text, size_t width);
/* How many characters cli_put() would write. */
size_t cli_width(const char *text);
/* The width of a column that also holds `text`, up to `most`. */
size_t cli_widen(size_t width, const char *text, size_t most);

/* "kingest: LABEL: TEXT" on stderr. */
void cli_say(const char *label, const char *text);
/* Says the error and returns its exit code. */
int cli_fail(const kingest_error *err);
int cli_exit_code(kingest_status status);
/* Fills in a KINGEST_EUSAGE and returns false. */
__attribute__((format(printf, 2, 3))) bool cli_usage_error(kingest_error *err, const char *format,
                                                           ...);

/* Returned by value, so that several fit in one printf. */
typedef struct {
    char text[32];
} cli_figure;
cli_figure cli_bytes(uint64_t bytes); /* "34.9 kB"; "?" when unknown */
cli_figure cli_count(uint64_t count); /* "1,234,567" */
