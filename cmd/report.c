#include "cli.h"
#include "terminal.h"

int cli_report(const cli_arguments *arguments) {
    (void)arguments;
    kingest_error err;
    cli_usage_error(&err, "report is not built yet");
    return cli_fail(&err);
}
