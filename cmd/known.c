#include "known.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cache.h"
#include "json.h"
#include "options.h"
#include "terminal.h"
#include "text_file.h"

#define LONGEST_LOOK_SECONDS 0.3 /* at a local archive that has no directory */

enum { MEMBER_LINE = 'm', COLUMN_LINE = 'c' };

static void give_names(const kingest_report *report, unsigned kind, cli_receiver to) {
    for (size_t i = 0; kind == OFFER_MEMBERS && i < report->member_count; i++)
        to.take(to.user, report->members[i].path);
    for (size_t i = 0; i < report->table_count; i++) {
        const kingest_table *table = &report->tables[i];
        for (size_t k = 0; kind == OFFER_MEMBERS && k < table->shard_count; k++)
            to.take(to.user, table->shards[k].path);
        for (size_t k = 0; kind == OFFER_COLUMNS && k < table->column_count; k++)
            to.take(to.user, table->columns[k].name);
    }
}

static const char *name_of(const cJSON *item) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(item, "name"));
    return name ? name : "";
}

/* The columns of `table`, or for NULL the tables; false if there are none. From schema.json, as
 * the report of a wide table takes too long to load. */
static bool give_stored(const char *out, const char *table, cli_receiver to) {
    char path[PATH_MAX + sizeof "/schema.json"];
    (void)snprintf(path, sizeof path, "%s/schema.json", out);
    char *text = cli_read_text(path);
    cJSON *schema = cJSON_Parse(text), *named = cJSON_GetObjectItem(schema, "tables"), *item;
    if (table) {
        cJSON_ArrayForEach(item, named) {
            if (strcmp(name_of(item), table) == 0)
                break;
        }
        named = cJSON_GetObjectItem(item, "columns");
    }
    cJSON_ArrayForEach(item, named) {
        to.take(to.user, name_of(item));
    }
    bool found = named;
    cJSON_Delete(schema);
    free(text);
    return found;
}

/* False if `path` is no OUT/TABLE. */
static bool give_table_columns(const char *path, cli_receiver to) {
    char whole[PATH_MAX], *slash = realpath(path, whole) ? strrchr(whole, '/') : NULL;
    if (slash)
        *slash = '\0';
    return slash && give_stored(whole, slash + 1, to);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool is_late(void *deadline) {
    return now() > *(double *)deadline;
}

static void give_listed(const char *path, const kingest_options *typed, unsigned kind,
                        cli_receiver to) {
    double deadline = now() + LONGEST_LOOK_SECONDS;
    kingest_options options = {
        .files = kind == OFFER_COLUMNS ? typed->files : (kingest_strings){0},
        .delimiter = typed->delimiter,
        .no_header = typed->no_header,
        .names = typed->names,
        .skip_lines = typed->skip_lines,
        .encodings = typed->encodings,
        .limit = "0",
        .monitor = {.user = &deadline, .cancelled = is_late},
    };
    kingest_report *report;
    kingest_error err;
    (void)kingest_list((kingest_strings){&path, 1}, &options, &report, &err);
    if (report)
        give_names(report, kind, to);
    kingest_report_free(report);
}

/* The shell has not yet expanded a tilde. */
static void give_of_operand(const char *operand, const kingest_options *typed, unsigned kind,
                            cli_receiver to) {
    const char *home = strncmp(operand, "~/", 2) == 0 ? getenv("HOME") : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", home ? home : "", operand + !!home);
    struct stat info;
    if (kind == OFFER_TABLES)
        give_stored(path, NULL, to);
    else if (typed->kind != KINGEST_SOURCE_AUTO || stat(path, &info) != 0)
        cli_cache_read(operand, kind == OFFER_MEMBERS ? MEMBER_LINE : COLUMN_LINE, to);
    else if (S_ISREG(info.st_mode) || /* a pipe would be used up */
             (S_ISDIR(info.st_mode) && !(kind == OFFER_COLUMNS && give_table_columns(path, to))))
        give_listed(path, typed, kind, to);
}

typedef struct {
    unsigned kinds;
    cli_receiver to;
} source_filter;

static void filter_source(void *user, const char *name) {
    const source_filter *filter = user;
    if (filter->kinds & (strchr(name, '/') ? OFFER_DATASETS : OFFER_COMPETITIONS))
        filter->to.take(filter->to.user, name);
}

void cli_known_names(const cli_arguments *typed, unsigned kinds, cli_receiver to) {
    if (kinds & (OFFER_COMPETITIONS | OFFER_DATASETS))
        cli_cache_list((cli_receiver){filter_source, &(source_filter){kinds, to}});
    unsigned kind = kinds & (OFFER_MEMBERS | OFFER_COLUMNS | OFFER_TABLES);
    for (size_t i = 0; kind && i < typed->operands.count; i++)
        give_of_operand(typed->operands.items[i], &typed->options, kind, to);
}

typedef struct {
    FILE *stream;
    char kind;
} line_writer;

static void write_line(void *user, const char *name) {
    const line_writer *writer = user;
    if (cli_is_plain(name))
        (void)fprintf(writer->stream, "%c%s\n", writer->kind, name);
}

/* Text to free, or NULL. */
static char *cache_lines(const kingest_report *report) {
    char *lines = NULL;
    size_t size;
    FILE *stream = open_memstream(&lines, &size);
    if (!stream)
        return NULL;
    give_names(report, OFFER_MEMBERS,
               (cli_receiver){write_line, &(line_writer){stream, MEMBER_LINE}});
    give_names(report, OFFER_COLUMNS,
               (cli_receiver){write_line, &(line_writer){stream, COLUMN_LINE}});
    (void)fclose(stream);
    return lines;
}

void cli_remember(const cli_arguments *arguments, const kingest_report *report) {
    for (size_t i = 0; i < arguments->operands.count; i++) {
        const char *source = arguments->operands.items[i];
        if (arguments->options.kind == KINGEST_SOURCE_AUTO && access(source, F_OK) == 0)
            continue;
        char *lines = report && arguments->operands.count == 1 ? cache_lines(report) : NULL;
        cli_cache_add(source, lines ? lines : "");
        free(lines);
    }
}
