#include <inttypes.h>

#include "cache.h"
#include "json.h"
#include "terminal.h"

enum { DATE_LENGTH = 10 };

static bool add_competition(cJSON *json, const kingest_match *match) {
    return cJSON_AddStringToObject(json, "category", match->category) &&
           cJSON_AddStringToObject(json, "reward", match->reward) &&
           cJSON_AddStringToObject(json, "deadline", match->deadline) &&
           cJSON_AddNumberToObject(json, "teams", (double)match->teams) &&
           cJSON_AddBoolToObject(json, "entered", match->entered);
}

static bool add_dataset(cJSON *json, const kingest_match *match) {
    return cJSON_AddStringToObject(json, "license", match->license) &&
           cJSON_AddStringToObject(json, "updated", match->updated) &&
           cJSON_AddNumberToObject(json, "bytes", (double)match->bytes) &&
           cJSON_AddNumberToObject(json, "downloads", (double)match->downloads) &&
           cJSON_AddNumberToObject(json, "votes", (double)match->votes);
}

static int print_json(const kingest_matches *matches, bool datasets) {
    cJSON *json = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(json, datasets ? "datasets" : "competitions");
    bool complete =
        list &&
        (matches->next_page ? cJSON_AddNumberToObject(json, "next_page", (double)matches->next_page)
                            : cJSON_AddNullToObject(json, "next_page"));
    for (size_t i = 0; complete && i < matches->count; i++) {
        const kingest_match *match = &matches->items[i];
        cJSON *item = cJSON_CreateObject();
        complete = cJSON_AddItemToArray(list, item) &&
                   cJSON_AddStringToObject(item, "name", match->name) &&
                   cJSON_AddStringToObject(item, "title", match->title) &&
                   (datasets ? add_dataset : add_competition)(item, match);
    }
    return cli_print_json(json, complete);
}

static void print_row(const char *name, size_t name_width, const char *date, const char *count,
                      const char *amount, const char *title) {
    char day[DATE_LENGTH + 1];
    snprintf(day, sizeof day, "%.*s", DATE_LENGTH, date);
    cli_put_cell(stdout, name, name_width + 2);
    cli_put_cell(stdout, day, DATE_LENGTH);
    printf(" %10s  ", count);
    cli_put_cell(stdout, amount, 15);
    cli_put(stdout, title);
    putchar('\n');
}

static void print_table(const kingest_matches *matches, bool datasets) {
    size_t width = cli_width("name");
    for (size_t i = 0; i < matches->count; i++)
        width = cli_widen(width, matches->items[i].name, SIZE_MAX);
    if (datasets)
        print_row("name", width, "updated", "downloads", "size", "title");
    else
        print_row("name", width, "deadline", "teams", "reward", "title");
    for (size_t i = 0; i < matches->count; i++) {
        const kingest_match *match = &matches->items[i];
        if (datasets)
            print_row(match->name, width, match->updated, kingest_show_count(match->downloads).text,
                      kingest_show_bytes(match->bytes).text, match->title);
        else
            print_row(match->name, width, match->deadline, kingest_show_count(match->teams).text,
                      match->reward, match->title);
    }
}

static int print_text(const kingest_matches *matches, const cli_arguments *arguments) {
    char more[48];
    snprintf(more, sizeof more, "for more, add --page %" PRIu64, matches->next_page);
    if (matches->count)
        print_table(matches, arguments->datasets);
    if (arguments->quiet)
        return 0;
    if (matches->next_page)
        cli_say("note", more);
    if (!matches->count)
        cli_say("note", arguments->datasets ? "no dataset was found"
                                            : "no competition was found. Try --datasets");
    return 0;
}

int cli_search(const cli_arguments *arguments) {
    kingest_query query = {
        .words = arguments->operands,
        .datasets = arguments->datasets,
        .sort_by = arguments->sort_by,
        .page = arguments->page,
        .monitor = arguments->options.monitor,
    };
    kingest_matches matches;
    kingest_error err;
    int code = kingest_search(&query, &matches, &err) != KINGEST_OK ? cli_fail(&err)
               : arguments->json ? print_json(&matches, query.datasets)
                                 : print_text(&matches, arguments);
    for (size_t i = 0; i < matches.count; i++)
        cli_cache_add(matches.items[i].name, "");
    kingest_matches_free(&matches);
    return code;
}
