/* The man page and docs/commands.md: one text in two markups. */
#include <string.h>

#include "options.h"
#include "terminal.h"

/* What goes before and after each kind of text. */
typedef struct {
    const char *open, *close;
    const char *const *escapes; /* by ASCII code */
} element;

typedef struct {
    const char *front;
    element section, subsection, paragraph, example, table, term, meaning;
} markup;

enum { ASCII = 128 };
static const char *const in_roff[ASCII] = {
    ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['~'] = "\\(ti"};
static const char *const in_cell[ASCII] = {
    ['\\'] = "\\\\", ['|'] = "\\|", ['*'] = "\\*", ['<'] = "\\<"};
static const char *const in_code_cell[ASCII] = {['|'] = "\\|"};
static const char *const verbatim[ASCII] = {0};

static const markup roff = {
    ".TH KINGEST 1 \"\" kingest \"User Commands\"\n.nh\n.ad l\n"
    ".SH NAME\nkingest \\- " CLI_PURPOSE "\n"
    ".SH SYNOPSIS\n.B kingest\n.I COMMAND\n.RI [ options ]\n",
    .section = {".SH ", "\n", in_roff},
    .subsection = {".SS ", "\n", in_roff},
    .paragraph = {".PP\n", "\n", in_roff},
    .example = {".IP\n.EX\n", ".EE\n", in_roff},
    .table = {".\\\" ", "\n", verbatim},
    .term = {".TP\n\\fB", "\\fR\n", in_roff},
    .meaning = {"\\&", "\n", in_roff},
};

static const markup markdown = {
    "<!-- Written by `kingest __manual markdown` from cmd/commands.c and cmd/options.c. -->\n"
    "# Commands and options\n",
    .section = {"\n## ", "\n", verbatim},
    .subsection = {"\n### ", "\n", in_cell},
    .paragraph = {"\n", "\n", in_cell},
    .example = {"\n```sh\n", "```\n", verbatim},
    .table = {"\n| ", " | Meaning |\n|---|---|\n", verbatim},
    .term = {"| `", "` | ", in_code_cell},
    .meaning = {"", " |\n", in_cell},
};

static const char *const variables[][2] = {
    {"KAGGLE_API_TOKEN", "a token, or the path of a file with one"},
    {"KAGGLE_USERNAME, KAGGLE_KEY", "the two halves of a kaggle.json"},
    {"KAGGLE_CONFIG_DIR", "the folder of kaggle.json, in place of ~/.kaggle"},
    {"KINGEST_API_URL", "replaces https://api.kaggle.com; plain http only on loopback"},
    {"KINGEST_TIMEOUT", "the seconds of silence after which a connection counts as broken (30)"},
    {"NO_COLOR", "unless it is empty, turns colour off"},
    {"XDG_CACHE_HOME", "holds kingest/, with the names that Tab offers (~/.cache)"},
};

static void put_text(const element *kind, const char *text) {
    for (; *text; text++) {
        const char *escape = kind->escapes[*text & (ASCII - 1)];
        if (escape)
            (void)fputs(escape, stdout);
        else
            putchar(*text);
    }
}

/* The pieces end with NULL. */
static void put_pieces(const element *kind, const char *const *pieces) {
    (void)fputs(kind->open, stdout);
    for (; *pieces; pieces++)
        put_text(kind, *pieces);
    (void)fputs(kind->close, stdout);
}
#define PUT(kind, ...) put_pieces(&(kind), (const char *const[]){__VA_ARGS__, NULL})

static void put_commands(const markup *as) {
    PUT(as->section, "Commands");
    PUT(as->paragraph, CLI_SOURCES);
    for (const cli_command *command = cli_commands; command->help; command++) {
        const char *operands = command->operands.label;
        char initial[] = {command->help[0] - 'a' + 'A', '\0'};
        PUT(as->subsection, command->name, *operands ? " " : "", operands);
        PUT(as->paragraph, initial, command->help + 1, ".");
        PUT(as->example, command->examples);
    }
}

static void put_option(const markup *as, const cli_option *option) {
    char letter[] = {'-', option->letter, ',', ' ', '\0'}, help[256], takers[256], *end = takers;
    const char *label = option->value.label, *more = strchrnul(option->help, '\n');
    PUT(as->term, option->letter ? letter : "", "--", option->name, label ? " " : "",
        label ? label : "");
    for (const cli_command *command = cli_commands; command->help; command++)
        if (option->commands & command->bit)
            end = stpcpy(stpcpy(end, end == takers ? "" : ", "), command->name);
    (void)snprintf(help, sizeof help, "%.*s", (int)(more - option->help), option->help);
    PUT(as->meaning, help, option->takes == TAKES_MANY ? "; may repeat" : "", *more ? ". " : ".",
        more + !!*more, " For ", ~option->commands ? takers : "every command", ".");
}

static void put_options(const markup *as) {
    PUT(as->section, "Options");
    PUT(as->paragraph, "A GLOB names members in the Members options and --encoding, and columns "
                       "elsewhere.");
    for (const cli_option *option = cli_options; option->name; option++) {
        if (option == cli_options || strcmp(option[-1].group, option->group) != 0) {
            PUT(as->subsection, option->group);
            PUT(as->table, "Option");
        }
        put_option(as, option);
    }
}

static void put_outcomes(const markup *as) {
    PUT(as->section, "Exit codes");
    PUT(as->table, "Code");
    for (const cli_outcome *outcome = cli_outcomes; outcome->name; outcome++) {
        PUT(as->term, kingest_show_count((uint64_t)outcome->code).text);
        if (outcome->status == KINGEST_OK)
            PUT(as->meaning, outcome->meaning);
        else
            PUT(as->meaning, outcome->name, ": ", outcome->meaning);
    }
}

static void put_variables(const markup *as) {
    PUT(as->section, "Environment");
    PUT(as->table, "Variable");
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        PUT(as->term, variables[i][0]);
        PUT(as->meaning, variables[i][1]);
    }
}

int cli_manual(const cli_arguments *arguments) {
    const markup *as = strcmp(arguments->operands.items[0], "man") == 0 ? &roff : &markdown;
    (void)fputs(as->front, stdout);
    put_commands(as);
    put_options(as);
    put_outcomes(as);
    put_variables(as);
    return 0;
}
