/* The progress line and cancellation. Colab's terminal has no size and no cursor movement, so the
 * line is redrawn with a leading CR and spaces alone; a log gets a whole line now and then. */
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "terminal.h"

#define SECONDS_BETWEEN_LOG_LINES 10
#define PATIENCE_NS 850000000

static atomic_bool stop_asked;
static timer_t patience;
static size_t width_on_screen;
static double last_logged;

static void ask_to_stop(int signal_number) {
    (void)signal_number;
    if (!atomic_exchange(&stop_asked, true))
        (void)timer_settime(patience, 0, &(struct itimerspec){.it_value.tv_nsec = PATIENCE_NS},
                            NULL);
}

/* For a run stuck in a system call, as on a dead network drive. It loses no more than a kill. */
static void stop_now(int signal_number) {
    (void)signal_number;
    static const char line[] = "\nkingest: error: interrupted, with no time to tidy up\n";
    (void)!write(STDERR_FILENO, line, sizeof line - 1);
    _exit(EXIT_INTERRUPTED);
}

bool cli_was_interrupted(void) {
    return stop_asked;
}

static bool cancelled(void *user) {
    (void)user;
    return stop_asked;
}

static void note(void *user, const char *text) {
    (void)user;
    cli_say("note", text);
}

static void describe(const kingest_progress *now, FILE *line) {
    double rate = (double)now->bytes / now->seconds;
    bool has_total = now->bytes_total != KINGEST_UNKNOWN_SIZE && now->bytes;
    (void)fputs(kingest_show_bytes(now->bytes).text, line);
    if (has_total)
        (void)fprintf(line, " of %s", kingest_show_bytes(now->bytes_total).text);
    if (now->rows)
        (void)fprintf(line, ", %s rows", kingest_show_count(now->rows).text);
    (void)fprintf(line, ", %s/s", kingest_show_bytes((uint64_t)rate).text);
    if (has_total) {
        unsigned long seconds = (unsigned long)((double)(now->bytes_total - now->bytes) / rate + 1);
        (void)fprintf(line, ", %lu:%02lu left", seconds / 60, seconds % 60);
    }
    (void)fprintf(line, "  %s", now->member);
}

static void show_progress(void *user, const kingest_progress *now) {
    (void)user;
    char line[512] = "";
    FILE *stream = fmemopen(line, sizeof line - 1, "w");
    if (!stream)
        return;
    describe(now, stream);
    (void)fclose(stream); /* a long name is cut */
    if (isatty(STDERR_FILENO)) {
        struct winsize window;
        bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
        width_on_screen = sized && window.ws_col <= 100 ? window.ws_col - 1U : 99;
        (void)fputc('\r', stderr);
        cli_put_cell(stderr, line, width_on_screen);
        (void)fflush(stderr);
    } else if (now->seconds - last_logged >= SECONDS_BETWEEN_LOG_LINES) {
        last_logged = now->seconds;
        cli_say("progress", line);
    }
}

void cli_end_progress(void) {
    if (width_on_screen) {
        (void)fprintf(stderr, "\r%*s\r", (int)width_on_screen, "");
        (void)fflush(stderr);
    }
    width_on_screen = 0;
}

kingest_monitor cli_monitor(bool quiet) {
    if (timer_create(CLOCK_MONOTONIC, NULL, &patience) == 0)
        (void)signal(SIGALRM, stop_now);
    struct sigaction action = {.sa_handler = ask_to_stop}; /* which restarts no system call */
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is a write error */
    return (kingest_monitor){
        .note = quiet ? NULL : note,
        .progress = quiet ? NULL : show_progress,
        .cancelled = cancelled,
    };
}
