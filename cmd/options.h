/* The tables of commands and options, from which parsing and --help both work. */
#pragma once

#include "cli.h"

enum {
    FOR_AUTH = 1,
    FOR_SEARCH = 2,
    FOR_LS = 4,
    FOR_FETCH = 8,
    FOR_SCHEMA = 16,
    FOR_INGEST = 32,
    FOR_HEAD = 64,
    FOR_REPORT = 128,
    FOR_STATS = 256,
    FOR_EXPORT = 512,
    FOR_VERIFY = 1024,
    FOR_STAGE = 2048,
};

typedef struct {
    const char *name;
    unsigned bit;
    const char *operands;
    size_t least_operands;
    size_t most_operands;
    const char *help;
    int (*run)(const cli_arguments *arguments);
} cli_command;

typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_MANY, /* text, and may repeat */
    TAKES_COUNT,
    TAKES_SIZE,
    TAKES_COMPETITION,
    TAKES_DATASET,
} cli_takes;

typedef struct {
    const char *group;
    const char *name;
    char letter;
    cli_takes takes;
    size_t field; /* offset in cli_arguments */
    unsigned commands;
    const char *value;
    const char *help;
} cli_option;

/* Both end with a NULL name. */
extern const cli_command cli_commands[];
extern const cli_option cli_options[];

/* argv[0] is the command's name. Call cli_arguments_free() whatever the result. */
bool cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *out,
               kingest_error *err);
void cli_arguments_free(cli_arguments *arguments);

/* For all commands when `command` is NULL. */
void cli_help(const cli_command *command);
