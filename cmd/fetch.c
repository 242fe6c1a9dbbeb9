#include <limits.h>

#include "json.h"
#include "known.h"
#include "terminal.h"

typedef struct {
    uint64_t saved, saved_bytes, up_to_date;
    char last_path[PATH_MAX];
    cJSON *files; /* with --json */
    bool complete;
} tally;

static void count_file(void *user, const kingest_fetched *file) {
    tally *total = user;
    total->up_to_date += file->up_to_date;
    total->saved += !file->up_to_date;
    total->saved_bytes += file->up_to_date ? 0 : file->bytes;
    snprintf(total->last_path, sizeof total->last_path, "%s", file->path);
    if (!total->files)
        return;
    cJSON *item = cJSON_CreateObject();
    total->complete &= cJSON_AddItemToArray(total->files, item) &&
                       cJSON_AddStringToObject(item, "path", file->path) &&
                       cJSON_AddNumberToObject(item, "bytes", (double)file->bytes) &&
                       cJSON_AddBoolToObject(item, "up_to_date", file->up_to_date);
}

static void print_summary(const tally *total, const char *folder) {
    uint64_t count = total->saved + total->up_to_date;
    if (count == 1)
        cli_put(stdout, total->last_path);
    else
        printf("%s files", kingest_show_count(count).text);
    printf(" in ");
    cli_put(stdout, folder);
    if (count && !total->saved)
        printf(": up to date\n");
    else if (total->up_to_date)
        printf(": saved %s, and %s up to date\n", kingest_show_bytes(total->saved_bytes).text,
               kingest_show_count(total->up_to_date).text);
    else
        printf(": saved %s\n", kingest_show_bytes(total->saved_bytes).text);
}

int cli_fetch(const cli_arguments *arguments) {
    const kingest_options *given = &arguments->options;
    const char *folder = given->out ? given->out : ".";
    cJSON *json = arguments->json ? cJSON_CreateObject() : NULL;
    tally total = {.complete = json && cJSON_AddStringToObject(json, "folder", folder)};
    total.files = total.complete ? cJSON_AddArrayToObject(json, "files") : NULL;
    kingest_fetch_options options = {
        .kind = given->kind,
        .out = folder,
        .files = given->files,
        .skip = given->skip,
        .unzip = arguments->unzip,
        .force = given->force,
        .monitor = given->monitor,
        .fetched = count_file,
        .user = &total,
    };
    kingest_error err;
    if (kingest_fetch(arguments->operands.items[0], &options, &err) != KINGEST_OK) {
        cJSON_Delete(json);
        return cli_fail(&err);
    }
    cli_end_progress();
    cli_remember(arguments, NULL);
    if (arguments->json)
        return cli_print_json(json, total.files && total.complete);
    if (!arguments->quiet)
        print_summary(&total, folder);
    return 0;
}
