/* Notes, errors and exit codes. */
#include <stdarg.h>
#include <string.h>

#include "terminal.h"

const cli_outcome cli_outcomes[] = {
    {0, KINGEST_OK, "done", "done"},
    {1, KINGEST_EINTERNAL, "internal", "out of memory, or a fault in kingest"},
    {2, KINGEST_EUSAGE, "usage",
     "a wrong flag, a file that does not exist, or someone else's file in the way"},
    {3, KINGEST_EAUTH, "access", "credentials or access"},
    {4, KINGEST_ENET, "network", "the network or the server"},
    {5, KINGEST_EDATA, "data", "bad data or a bad archive, or no table at all"},
    {6, KINGEST_EDISK, "disk", "the disk, or another kingest holds the output folder"},
    {EXIT_ROWS_SET_ASIDE, KINGEST_OK, "set-aside", "done, with rows set aside"},
    {EXIT_INTERRUPTED, KINGEST_ECANCELLED, "interrupted", "stopped by SIGINT or SIGTERM"},
    {0},
};

static kingest_error last_error;

void cli_say(const char *label, const char *text) {
    bool error = strcmp(label, "error") == 0;
    if (error)
        (void)snprintf(last_error.message, sizeof last_error.message, "%s", text);
    cli_end_progress();
    (void)fflush(stdout); /* keeps the order where both streams share a screen */
    (void)fputs("kingest: ", stderr);
    cli_put_styled(stderr, error ? "1;31" : "36", label);
    (void)fputs(": ", stderr);
    cli_put(stderr, text);
    (void)fputc('\n', stderr);
}

const char *cli_last_error(void) {
    return last_error.message;
}

int cli_exit_code(kingest_status status) {
    const cli_outcome *outcome = cli_outcomes;
    while (outcome->status != status)
        outcome++;
    return outcome->code;
}

int cli_fail(const kingest_error *err) {
    /* A read that the signal cut short fails with an error of its own. */
    const kingest_error interrupted = {KINGEST_ECANCELLED, "interrupted"};
    err = cli_was_interrupted() ? &interrupted : err;
    cli_say("error", err->message);
    return cli_exit_code(err->status);
}

bool cli_usage_error(kingest_error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->status = KINGEST_EUSAGE;
    return false;
}
