#include "cli.h"
#include "terminal.h"

int cli_schema(const cli_arguments *arguments) {
    (void)arguments;
    cli_say("error", "schema is not built yet");
    return cli_exit_code(KINGEST_EINTERNAL);
}
