#include "cli.h"
#include "terminal.h"

int cli_verify(const cli_arguments *arguments) {
    (void)arguments;
    kingest_error err;
    cli_usage_error(&err, "verify is not built yet");
    return cli_fail(&err);
}
