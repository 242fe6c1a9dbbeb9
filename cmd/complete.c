/* Answers Tab for every shell. The first line says which paths the shell should offer itself:
 * files, folders or none. Each further line is a word, with a tab and its meaning if it has one.
 * Bash also passes the end of the line that it will replace, and gets just that, quoted. */
#include <glob.h>
#include <string.h>

#include "known.h"
#include "options.h"
#include "terminal.h"
#include "words.h"

enum { LONGEST_WORD = 4096 };

typedef struct {
    const char *word; /* under the cursor */
    size_t settled;   /* how much of it comes before the name, as in "--by=a," */
    char mark;        /* the comma or equals sign that ends a name, or 0 */
    size_t count;

    const cli_words *bash_keeps; /* the line up to what bash replaces; NULL for other shells */
} answer;

/* The whole word as it would be with `name`; false if that is too long. */
static bool spell(const answer *to, const char *name, char whole[LONGEST_WORD]) {
    if (to->settled + 2 * strlen(name) + sizeof "=" > LONGEST_WORD)
        return false;
    char *end = mempcpy(whole, to->word, to->settled);
    for (; *name; *end++ = *name++)
        if (*name == to->mark)
            *end++ = '\\';
    (void)stpcpy(end, to->mark == '=' ? "=" : "");
    return true;
}

static void offer(answer *to, const char *name, const char *meaning) {
    char whole[LONGEST_WORD];
    if (!spell(to, name, whole) || strncmp(whole, to->word, strlen(to->word)) != 0 ||
        !cli_is_plain(whole))
        return;
    const cli_words *kept = to->bash_keeps;
    if (kept)
        cli_put_quoted(whole + strnlen(kept->items[kept->count - 1], strlen(whole)),
                       kept->open_quote);
    else
        printf("%s\t%.*s", whole, (int)strcspn(meaning, "\n"), meaning);
    putchar('\n');
    to->count++;
}

static void offer_name(void *to, const char *name) {
    offer(to, name, "");
}

static void offer_choices(answer *to, const char *choices) {
    char choice[32];
    for (int used; choices && sscanf(choices, "%31s%n", choice, &used) == 1; choices += used)
        offer_name(to, choice);
}

/* Bash offers paths itself only when there is nothing else. */
static void offer_paths_to_bash(answer *to) {
    char pattern[LONGEST_WORD];
    glob_t found = {0};
    (void)snprintf(pattern, sizeof pattern, "%s*", to->word + to->settled);
    if (glob(pattern, GLOB_MARK, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            offer_name(to, found.gl_pathv[i]);
    globfree(&found);
}

/* Settles the word through its next `mark` that no backslash protects, if there is one. */
static bool settle_through(answer *to, char mark) {
    for (const char *at = to->word + to->settled; *at; at += 1 + (*at == '\\' && at[1])) {
        if (*at == mark) {
            to->settled = (size_t)(at + 1 - to->word);
            return true;
        }
    }
    return false;
}

static void offer_value(answer *to, cli_value value, const cli_arguments *typed) {
    char mark = value.label[strcspn(value.label, ",=")];
    while (mark == ',' && settle_through(to, mark))
        ;
    unsigned kinds = mark == '=' && settle_through(to, mark) ? 0 : value.offers;
    puts(kinds & OFFER_FILES ? "files" : kinds & OFFER_FOLDERS ? "folders" : "none");
    to->mark = kinds ? mark : 0;
    offer_choices(to, kinds ? NULL : value.choices);
    cli_known_names(typed, kinds, (cli_receiver){offer_name, to});
    for (const cli_command *command = cli_commands; command->help; command++)
        if (kinds & OFFER_COMMANDS)
            offer(to, command->name, command->help);
    if (to->bash_keeps && to->count && (kinds & OFFER_FILES))
        offer_paths_to_bash(to);
}

static void offer_options(answer *to, const cli_command *command) {
    puts("none");
    for (const cli_option *option = cli_options; option->name; option++) {
        char flag[32];
        (void)snprintf(flag, sizeof flag, "--%s", option->name);
        if (option->commands & command->bit)
            offer(to, flag, option->help);
    }
}

static void offer_operand(answer *to, const cli_command *command, const cli_arguments *typed) {
    cli_value value = command->operands;
    if (typed->operands.count >= command->most_operands)
        value = (cli_value){.label = ""};
    else if (value.offers & OFFER_TABLES)
        value.offers = typed->operands.count ? OFFER_TABLES : OFFER_FOLDERS;
    offer_value(to, value, typed);
}

static const cli_option *find_taker(const cli_command *command, const char *word, bool joined) {
    const cli_option *option = cli_find_option(command, word);
    return option && option->value.label && joined == !!strchr(word, '=') ? option : NULL;
}

/* argv holds the words from the command's name up to the one under the cursor. */
static void complete_arguments(answer *to, const cli_command *command, int argc, char **argv) {
    const cli_option *waiting = find_taker(command, argv[argc - 1], false);
    const cli_option *joined = find_taker(command, to->word, true);
    cli_arguments typed;
    kingest_error err;
    (void)cli_parse(command, argc - !!waiting, argv, &typed, &err); /* as far as it makes sense */
    if (waiting) {
        offer_value(to, waiting->value, &typed);
    } else if (joined) {
        settle_through(to, '=');
        offer_value(to, joined->value, &typed);
    } else if (to->word[0] == '-') {
        offer_options(to, command);
    } else {
        offer_operand(to, command, &typed);
    }
    cli_arguments_free(&typed);
}

static void complete_line(const cli_words *line, const cli_words *bash_keeps) {
    answer to = {line->items[line->count - 1], .bash_keeps = bash_keeps};
    const cli_command *command = line->count > 2 ? cli_find_command(line->items[1]) : NULL;
    if (command) {
        complete_arguments(&to, command, line->count - 2, line->items + 1);
    } else if (line->count == 2) {
        cli_value first = to.word[0] == '-' ? (cli_value){"", 0, "--help --version"}
                                            : (cli_value){"", OFFER_COMMANDS, NULL};
        offer_value(&to, first, &(cli_arguments){0});
    }
}

int cli_complete(const cli_arguments *arguments) {
    const char *text = arguments->operands.items[0];
    bool bash = arguments->operands.count == 2;
    size_t length = strlen(text);
    size_t replaced = bash ? strnlen(arguments->operands.items[1], length) : 0;
    cli_words line, kept = {0};
    if (cli_split_words(text, length, &line) && cli_split_words(text, length - replaced, &kept))
        complete_line(&line, bash ? &kept : NULL);
    cli_words_free(&line);
    cli_words_free(&kept);
    return 0;
}
