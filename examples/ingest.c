/* Ingests a source through the C API, with progress, and stops cleanly on Ctrl-C.
 *
 *     cc ingest.c -o ingest $(pkg-config --cflags --libs kingest)
 *     ./ingest titanic data
 */
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

#include <kingest/kingest.h>

static atomic_bool interrupted;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

static bool cancelled(void *user) {
    (void)user;
    return interrupted;
}

static void show_progress(void *user, const kingest_progress *progress) {
    fprintf(user, "%" PRIu64 " rows after %.1f s\n", progress->rows, progress->seconds);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s SRC OUT\n", argv[0]);
        return 2;
    }
    signal(SIGINT, on_interrupt);

    const char *sources[] = {argv[1]};
    kingest_options options = {
        .out = argv[2],
        .monitor = {.user = stderr, .progress = show_progress, .cancelled = cancelled},
    };
    kingest_report *report;
    kingest_error err;
    kingest_status status = kingest_ingest((kingest_strings){sources, 1}, &options, &report, &err);
    if (status != KINGEST_OK)
        fprintf(stderr, "%s\n", err.message);

    /* There is a report even after a failure, if some tables were written. */
    for (size_t i = 0; report && i < report->table_count; i++) {
        const kingest_table *table = &report->tables[i];
        printf("%s: %" PRIu64 " rows, %zu columns\n", table->name, table->rows_written,
               table->column_count);
    }
    kingest_report_free(report);
    return status != KINGEST_OK;
}
