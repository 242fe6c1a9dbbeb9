/* What the user sees. Results go to stdout; progress, notes and errors to stderr. */
#pragma once

#include <stdio.h>

#include "kingest/kingest.h"

enum { EXIT_ROWS_SET_ASIDE = 7, EXIT_INTERRUPTED = 130 };

typedef struct {
    int code;
    kingest_status status;
    const char *name; /* in JSON */
    const char *meaning;
} cli_outcome;
/* Every exit code. Ends with a NULL name. */
extern const cli_outcome cli_outcomes[];

/* Also makes SIGINT and SIGTERM cancel the run. */
kingest_monitor cli_monitor(bool quiet);
bool cli_was_interrupted(void);
/* Wipes the progress line. Call it before printing a result. */
void cli_end_progress(void);

/* Writes text that came from outside, with control characters spelled out. */
void cli_put(FILE *stream, const char *text);
/* As cli_put(), padded or cut to `width` characters. */
void cli_put_cell(FILE *stream, const char *text, size_t width);
/* Whether cli_put() would write it unchanged. */
bool cli_is_plain(const char *text);
/* How many characters cli_put() would write. */
size_t cli_width(const char *text);
/* The width of a column that also holds `text`, up to `most`. */
size_t cli_widen(size_t width, const char *text, size_t most);

/* Writes our own `text` in an SGR style such as "1", on a terminal and unless NO_COLOR is set. */
void cli_put_styled(FILE *stream, const char *style, const char *text);

/* "kingest: LABEL: TEXT" on stderr. */
void cli_say(const char *label, const char *text);
/* The last error that was said; empty if there was none. */
const char *cli_last_error(void);
/* Says the error and returns its exit code. */
int cli_fail(const kingest_error *err);
int cli_exit_code(kingest_status status);
/* Fills in a KINGEST_EUSAGE and returns false. */
__attribute__((format(printf, 2, 3))) bool cli_usage_error(kingest_error *err, const char *format,
                                                           ...);
