#include <errno.h>
#include <signal.h>
#include <string.h>

#include "options.h"
#include "terminal.h"

static const cli_command *find_command(const char *name) {
    for (const cli_command *command = cli_commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

static int run_command(const cli_command *command, int argc, char **argv) {
    kingest_error err;
    cli_arguments arguments;
    int code = 0;
    if (!cli_parse(command, argc, argv, &arguments, &err)) {
        code = cli_fail(&err);
    } else if (arguments.help) {
        cli_help(command);
    } else {
        arguments.options.monitor = cli_monitor(arguments.quiet);
        code = command->run(&arguments);
    }
    cli_arguments_free(&arguments);
    return code;
}

static int run(int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    const cli_command *command = find_command(word);
    if (command)
        return run_command(command, argc - 1, argv + 1);
    if (strcmp(word, "--version") == 0) {
        printf("kingest %s\n", kingest_version());
        return 0;
    }
    if (argc < 2 || !strcmp(word, "help") || !strcmp(word, "--help") || !strcmp(word, "-h")) {
        cli_help(argc > 2 ? find_command(argv[2]) : NULL);
        return argc < 2 ? cli_exit_code(KINGEST_EUSAGE) : 0;
    }
    kingest_error err;
    /* Only the start of a command's name is repeated: a URL typed here might be signed. */
    cli_usage_error(&err, "no command is named '%.*s'. See kingest --help",
                    (int)strspn(word, "abcdefghijklmnopqrstuvwxyz-"), word);
    return cli_fail(&err);
}

int main(int argc, char **argv) {
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    (void)signal(SIGPIPE,
                 SIG_DFL); /* a closed pipe ends the run quietly, whatever the parent set */
    int code = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_say("error: cannot write to standard output", strerror(errno));
        return cli_exit_code(KINGEST_EDISK);
    }
    return code;
}
