#include "results.h"
#include "terminal.h"

int cli_stage(const cli_arguments *arguments) {
    kingest_error err;
    if (kingest_stage(arguments->operands, arguments->members, &arguments->options, &err) !=
        KINGEST_OK)
        return cli_fail(&err);
    cli_end_progress();
    size_t count = arguments->members.count;
    if (arguments->json)
        printf("{\"staged\": %zu}\n", count);
    else if (!arguments->quiet)
        printf("Done: %zu member%s staged. kingest ingest, with the same flags, makes the tables\n",
               count, cli_plural(count));
    return 0;
}
