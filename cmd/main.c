#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "json.h"
#include "options.h"
#include "suggest.h"
#include "terminal.h"

static int run_parsed(const cli_command *command, cli_arguments *arguments) {
    if (arguments->help) {
        cli_show_help(command);
        return 0;
    }
    kingest_error err;
    arguments->options.monitor = cli_monitor(arguments->quiet);
    return cli_gather_operands(command, arguments, &err) ? command->run(arguments) : cli_fail(&err);
}

static int run_command(const cli_command *command, int argc, char **argv) {
    kingest_error err;
    cli_arguments arguments;
    bool parsed = cli_parse(command, argc, argv, &arguments, &err);
    int code = parsed ? run_parsed(command, &arguments) : cli_fail(&err);
    cli_arguments_free(&arguments);
    return code;
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        cli_show_help(NULL);
        return cli_exit_code(KINGEST_EUSAGE);
    }
    const char *word = argv[1];
    const char *name = !strcmp(word, "--help") || !strcmp(word, "-h")      ? "help"
                       : !strcmp(word, "--version") || !strcmp(word, "-V") ? "version"
                                                                           : word;
    const cli_command *command = cli_find_command(name);
    if (command)
        return run_command(command, argc - 1, argv + 1);
    kingest_error err;
    cli_no_such_command(word, &err);
    return cli_fail(&err);
}

/* Not from the parsed arguments, since a mistake in them is an error like any other. */
static bool asks_for_json(char **argv) {
    for (; *argv && strcmp(*argv, "--") != 0; argv++)
        if (strcmp(*argv, "--json") == 0)
            return true;
    return false;
}

/* The message is spelled as on the terminal, which also makes it valid UTF-8. */
static void print_error_as_json(int code) {
    const cli_outcome *outcome = cli_outcomes;
    while (outcome->code != code)
        outcome++;
    char *message = NULL;
    size_t size;
    FILE *stream = open_memstream(&message, &size);
    if (stream)
        cli_put(stream, cli_last_error());
    cJSON *json = cJSON_CreateObject(), *error = cJSON_AddObjectToObject(json, "error");
    (void)cli_print_json(json, stream && fclose(stream) == 0 &&
                                   cJSON_AddStringToObject(error, "kind", outcome->name) &&
                                   cJSON_AddNumberToObject(error, "exit_code", code) &&
                                   cJSON_AddStringToObject(error, "message", message));
    free(message);
}

int main(int argc, char **argv) {
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    /* A closed pipe ends the run quietly, whatever the parent set. */
    (void)signal(SIGPIPE, SIG_DFL);
    int code = run(argc, argv);
    bool printed = fwide(stdout, 0) != 0; /* a stream has no orientation until it is written to */
    if (code && *cli_last_error() && !printed && asks_for_json(argv))
        print_error_as_json(code);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_say("error: cannot write to standard output", strerror(errno));
        return cli_exit_code(KINGEST_EDISK);
    }
    return code;
}
