#include "cli.h"
#include "terminal.h"

int cli_search(const cli_arguments *arguments) {
    (void)arguments;
    cli_say("error", "search is not built yet");
    return cli_exit_code(KINGEST_EINTERNAL);
}
