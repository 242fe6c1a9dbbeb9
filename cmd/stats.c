#include "cli.h"
#include "terminal.h"

int cli_stats(const cli_arguments *arguments) {
    (void)arguments;
    kingest_error err;
    cli_usage_error(&err, "stats is not built yet");
    return cli_fail(&err);
}
