#include "cli.h"
#include "terminal.h"

int cli_fetch(const cli_arguments *arguments) {
    (void)arguments;
    cli_say("error", "fetch is not built yet");
    return cli_exit_code(KINGEST_EINTERNAL);
}
