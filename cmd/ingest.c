#include "cli.h"
#include "terminal.h"

int cli_ingest(const cli_arguments *arguments) {
    (void)arguments;
    cli_say("error", "ingest is not built yet");
    return cli_exit_code(KINGEST_EINTERNAL);
}
