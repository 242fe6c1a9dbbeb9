#include <string.h>

#include "options.h"
#include "terminal.h"

static void list_commands(void) {
    printf("kingest takes a Kaggle competition or dataset to typed Parquet in one pass.\n\n");
    for (const cli_command *command = cli_commands; command->name; command++)
        printf("  kingest %-6s %-9s %s\n", command->name, command->operands, command->help);
    printf("\nSRC is a competition, owner/dataset, a URL, a file, a folder, a quoted glob, or -.\n"
           "kingest COMMAND --help lists a command's options; kingest --version, the version.\n");
}

static void list_options(const cli_command *command) {
    printf("usage: kingest %s %s [options]\n%s\n", command->name, command->operands, command->help);
    const char *group = "";
    for (const cli_option *option = cli_options; option->name; option++) {
        if (!(option->commands & command->bit))
            continue;
        if (strcmp(group, option->group) != 0)
            printf("\n%s:\n", option->group);
        group = option->group;
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s %s%s\n", width < 30 ? 30 - width : 0, "", option->help,
               option->takes == TAKES_MANY ? "; may repeat" : "");
    }
}

void cli_help(const cli_command *command) {
    if (command)
        list_options(command);
    else
        list_commands();
}
