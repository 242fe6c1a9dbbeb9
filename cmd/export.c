#include <string.h>
#include <unistd.h>

#include "json.h"
#include "results.h"
#include "terminal.h"

static int print_json(const char *file, kingest_exported exported) {
    cJSON *json = cJSON_CreateObject();
    return cli_print_json(json, cJSON_AddStringToObject(json, "file", file) &&
                                    cJSON_AddNumberToObject(json, "rows", (double)exported.rows) &&
                                    cJSON_AddNumberToObject(json, "bytes", (double)exported.bytes));
}

int cli_export(const cli_arguments *arguments) {
    kingest_error err;
    kingest_exported exported;
    kingest_options options = arguments->options;
    if (options.out && strcmp(options.out, "-") == 0)
        options.out = NULL;
    if (!options.out && arguments->json) {
        cli_usage_error(&err, "export writes CSV. With -o FILE, --json describes that file");
        return cli_fail(&err);
    }
    if (!options.out)
        options.monitor.progress = NULL; /* it would land among the lines */
    if (kingest_export(arguments->operands.items[0], &options, arguments->excel, STDOUT_FILENO,
                       &exported, &err) != KINGEST_OK)
        return cli_fail(&err);
    cli_end_progress();
    if (arguments->json)
        return print_json(options.out, exported);
    if (options.out && !arguments->quiet) {
        printf("Done: %s row%s, %s in ", kingest_show_count(exported.rows).text,
               cli_plural(exported.rows), kingest_show_bytes(exported.bytes).text);
        cli_put(stdout, options.out);
        printf("\n");
    }
    return 0;
}
