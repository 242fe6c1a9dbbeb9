/* The tables of commands and options. Parsing, --help, the man page, docs/commands.md and the
 * completions all work from them. */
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
    FOR_COMPLETION = 4096,
    FOR_HELP = 8192,
    FOR_VERSION = 16384,
};

/* The kinds of name that Tab offers. */
enum {
    OFFER_FILES = 1,
    OFFER_FOLDERS = 2,
    OFFER_COMPETITIONS = 4,
    OFFER_DATASETS = 8,
    OFFER_MEMBERS = 16,
    OFFER_COLUMNS = 32,
    OFFER_TABLES = 64, /* of the first operand, so only after it */
    OFFER_COMMANDS = 128,
    OFFER_SOURCES = OFFER_FILES | OFFER_COMPETITIONS | OFFER_DATASETS,
};

/* An operand, or an option's value. Tab takes its shape from the label: one with a comma is a
 * list, and one with an equals sign has a name on the left and a choice on the right. */
typedef struct {
    const char *label;
    unsigned offers;
    const char *choices; /* fixed words, separated by spaces */
} cli_value;

typedef struct {
    const char *name;
    unsigned bit;
    int (*run)(const cli_arguments *arguments);
    size_t least_operands;
    size_t most_operands;
    cli_value operands;
    const char *help;     /* NULL hides a command that only our own scripts call */
    const char *examples; /* whole lines, which the tests run */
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
    cli_value value;
    const char *help; /* a second line, if there is one, is for the manual alone */
} cli_option;

/* Both end with a NULL name. The hidden commands come last. */
extern const cli_command cli_commands[];
extern const cli_option cli_options[];

#define CLI_PURPOSE "take a Kaggle competition or dataset to typed Parquet in one pass"
#define CLI_SOURCES                                                                                \
    "SRC is a competition, owner/dataset, a URL, a file, a folder, a quoted glob, or -."

/* So that one list of flags can first be tried with ls, and then given to ingest. */
static inline bool cli_accepts(const cli_command *command, const cli_option *option) {
    return option->commands & (command->bit == FOR_LS ? FOR_LS | FOR_INGEST : command->bit);
}

/* NULL if there is none. */
const cli_command *cli_find_command(const char *name);
/* The option of `command` that "-x", "--name" or "--name=value" spells, or NULL. */
const cli_option *cli_find_option(const cli_command *command, const char *word);

/* argv[0] is the command's name. Call cli_arguments_free() whatever the result. */
bool cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *out,
               kingest_error *err);
/* Adds those of --sources, and checks their number. */
bool cli_gather_operands(const cli_command *command, cli_arguments *arguments, kingest_error *err);
void cli_arguments_free(cli_arguments *arguments);

/* For all commands when `command` is NULL. */
void cli_show_help(const cli_command *command);
