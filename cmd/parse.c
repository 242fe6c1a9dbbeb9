#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "options.h"
#include "suggest.h"
#include "terminal.h"
#include "text_file.h"

enum { MOST_OPTIONS = 128, OPERAND = 1, FIRST_LONG = 256 };

static bool add_string(kingest_strings *list, const char *text, kingest_error *err) {
    const char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (!items)
        return cli_usage_error(err, "out of memory");
    items[list->count] = text;
    *list = (kingest_strings){items, list->count + 1};
    return true;
}

/* 0 for an unknown unit. kB and MB count in thousands; K, M, KiB and MiB in 1024s. */
static double bytes_in(const char *unit) {
    unit += strspn(unit, " ");
    if (!*unit || strcasecmp(unit, "b") == 0)
        return 1;
    double step = strcasecmp(unit + 1, "b") == 0 ? 1000 : 1024, bytes = 1;
    if (step == 1024 && unit[1] && strcasecmp(unit + 1, "ib") != 0)
        return 0;
    for (const char *prefix = "kmgt"; *prefix; prefix++) {
        bytes *= step;
        if (strncasecmp(unit, prefix, 1) == 0)
            return bytes;
    }
    return 0;
}

static bool read_amount(const cli_option *option, const char *text, uint64_t *out,
                        kingest_error *err) {
    char *end;
    bool size = option->takes == TAKES_SIZE;
    double amount = size ? strtod(text, &end) : (double)strtoll(text, &end, 10);
    amount *= size ? bytes_in(end) : !*end;
    if (!(amount >= 1 && amount < 1e15))
        return cli_usage_error(err, "--%s takes %s, not '%s'", option->name,
                               size ? "a size such as 64MB" : "a whole number from 1", text);
    *out = (uint64_t)amount;
    return true;
}

static bool apply(const cli_option *option, const char *value, cli_arguments *out,
                  kingest_error *err) {
    void *field = (char *)out + option->field;
    kingest_source_kind kind =
        option->takes == TAKES_DATASET ? KINGEST_SOURCE_DATASET : KINGEST_SOURCE_COMPETITION;
    switch (option->takes) {
    case TAKES_NOTHING:
        *(bool *)field = true;
        return true;
    case TAKES_TEXT:
        *(const char **)field = value;
        return true;
    case TAKES_COUNT:
    case TAKES_SIZE:
        return read_amount(option, value, field, err);
    case TAKES_COMPETITION:
    case TAKES_DATASET:
        if (out->options.kind != KINGEST_SOURCE_AUTO && out->options.kind != kind)
            return cli_usage_error(err, "-c and -d cannot be used together");
        out->options.kind = kind;
        break;
    case TAKES_MANY:
        break;
    }
    return add_string(field, value, err);
}

static void describe_options(const cli_command *command, struct option *longs, char *shorts) {
    shorts = stpcpy(shorts, "-:");
    for (const cli_option *option = cli_options; option->name; option++) {
        if (!cli_accepts(command, option))
            continue;
        bool has_value = option->takes != TAKES_NOTHING;
        *longs++ = (struct option){option->name, has_value, NULL,
                                   FIRST_LONG + (int)(option - cli_options)};
        if (option->letter)
            *shorts++ = option->letter;
        if (option->letter && has_value)
            *shorts++ = ':';
    }
}

static const cli_option *find_option(const cli_command *command, int code) {
    if (code >= FIRST_LONG)
        return &cli_options[code - FIRST_LONG];
    for (const cli_option *option = cli_options; option->name; option++)
        if (option->letter == code && cli_accepts(command, option))
            return option;
    return NULL;
}

static bool refuse_option(const cli_command *command, int code, const char *word,
                          kingest_error *err) {
    const cli_option *known = optopt ? find_option(command, optopt) : NULL;
    if (known)
        return cli_usage_error(err, "--%s %s", known->name,
                               code == ':' ? "needs a value" : "takes no value");
    char letter[] = {'-', (char)optopt, '\0'};
    return cli_no_such_option(command, optopt ? letter : word, err);
}

bool cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *out,
               kingest_error *err) {
    struct option longs[MOST_OPTIONS] = {0};
    char shorts[MOST_OPTIONS] = {0};
    describe_options(command, longs, shorts);
    *out = (cli_arguments){0};
    optind = 0; /* Tab parses a second line */
    for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1;) {
        const cli_option *option = find_option(command, code);
        if (code != OPERAND && !option)
            return refuse_option(command, code, argv[optind - 1], err);
        if (!(option ? apply(option, optarg, out, err) : add_string(&out->operands, optarg, err)))
            return false;
    }
    for (; optind < argc; optind++)
        if (!add_string(&out->operands, argv[optind], err))
            return false;
    return true;
}

static bool read_sources(cli_arguments *out, kingest_error *err) {
    out->source_lines = cli_read_text(out->sources);
    if (!out->source_lines)
        return cli_usage_error(err, "cannot read %s: %s", out->sources, strerror(errno));
    for (char *rest = out->source_lines, *line; (line = strsep(&rest, "\r\n"));)
        if (*line && !add_string(&out->operands, line, err))
            return false;
    return true;
}

bool cli_gather_operands(const cli_command *command, cli_arguments *arguments, kingest_error *err) {
    if (arguments->sources && !read_sources(arguments, err))
        return false;
    size_t count = arguments->operands.count;
    if (count < command->least_operands || count > command->most_operands)
        return cli_usage_error(err, "usage: kingest %s %s [options]. See kingest %s --help",
                               command->name, command->operands.label, command->name);
    return true;
}

void cli_arguments_free(cli_arguments *arguments) {
    for (const cli_option *option = cli_options; option->name; option++)
        if (option->takes == TAKES_MANY)
            free(((kingest_strings *)((char *)arguments + option->field))->items);
    free(arguments->operands.items);
    free(arguments->source_lines);
}
