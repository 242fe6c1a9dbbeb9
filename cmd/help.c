#include <string.h>

#include "options.h"
#include "suggest.h"
#include "terminal.h"

enum { FLAG_WIDTH = 30 };

static void print_heading(const char *text) {
    putchar('\n');
    cli_put_styled(stdout, "1", text);
    puts(":");
}

static void print_examples(const char *lines) {
    print_heading("Examples");
    for (; *lines; lines = strchr(lines, '\n') + 1)
        printf("  %.*s\n", (int)strcspn(lines, "\n"), lines);
}

static void list_commands(void) {
    puts("kingest: " CLI_PURPOSE "\nusage: kingest COMMAND [options]");
    print_heading("Commands");
    for (const cli_command *command = cli_commands; command->help; command++) {
        int width = printf("  %s %s", command->name, command->operands.label);
        printf("%*s%s\n", 22 - width, "", command->help);
    }
    print_examples(cli_find_command("ingest")->examples);
    puts("\n" CLI_SOURCES "\nSee also kingest COMMAND --help, and man kingest.");
}

static void list_options(const cli_command *command) {
    printf("usage: kingest %s %s [options]\n%s\n", command->name, command->operands.label,
           command->help);
    if (command->operands.offers == OFFER_SOURCES)
        puts(CLI_SOURCES);
    const char *group = "";
    for (const cli_option *option = cli_options; option->name; option++) {
        if (!(option->commands & command->bit))
            continue;
        if (strcmp(group, option->group) != 0)
            print_heading(option->group);
        group = option->group;
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value.label ? option->value.label : "");
        printf("%*s %.*s%s\n", width < FLAG_WIDTH ? FLAG_WIDTH - width : 0, "",
               (int)strcspn(option->help, "\n"), option->help,
               option->takes == TAKES_MANY ? "; may repeat" : "");
    }
    print_examples(command->examples);
}

void cli_show_help(const cli_command *command) {
    if (command && command->help)
        list_options(command);
    else
        list_commands();
}

int cli_help(const cli_arguments *arguments) {
    const char *name = arguments->operands.count ? arguments->operands.items[0] : NULL;
    const cli_command *command = name ? cli_find_command(name) : NULL;
    kingest_error err;
    if (name && !command && !cli_no_such_command(name, &err))
        return cli_fail(&err);
    cli_show_help(command);
    return 0;
}
