#include "ingest/settings.h"

#include <stdlib.h>
#include <strings.h>

#include "base/env.h"
#include "base/files.h"
#include "base/threads.h"
#include "base/utf8.h"
#include "column/decimal.h"
#include "column/number.h"
#include "csv/dtypes.h"
#include "source/select.h"

#define DEFAULT_MEMORY (256 * KI_MIB)
#define DEFAULT_PART_SIZE 128000000
#define LARGEST_GROUP (512 * KI_MIB)

static kingest_status read_count(const char *what, const char *text, uint64_t *out,
                                 kingest_error *err) {
    if (text && (!*text || text[strspn(text, "0123456789")] || strlen(text) > 19))
        return ki_fail(err, KINGEST_EUSAGE, "%s takes a whole number, not '%s'", what, text);
    *out = text ? strtoull(text, NULL, 10) : 0;
    return KINGEST_OK;
}

static kingest_status read_character(const char *flag, const char *text, char *out,
                                     kingest_error *err) {
    if (!text || !*text || strcasecmp(text, "none") == 0)
        return KINGEST_OK;
    *out = text[0];
    if (text[1] || text[0] <= ' ' || text[0] > '~')
        return ki_fail(err, KINGEST_EUSAGE, "%s takes one ASCII character or none, not '%s'", flag,
                       text);
    return KINGEST_OK;
}

static kingest_status read_dialect(const kingest_options *options, ki_dialect *out,
                                   kingest_error *err) {
    KI_TRY(read_character("--quote", options->quote, &out->quote, err));
    KI_TRY(read_character("--escape", options->escape, &out->escape, err));
    char quote = options->quote ? out->quote : '"';
    if (out->escape == quote) /* doubling, which needs no flag */
        out->escape = 0;
    const char *text =
        options->delimiter && !strcasecmp(options->delimiter, "tab") ? "\t" : options->delimiter;
    if (!text)
        return KINGEST_OK;
    for (; *text && out->delimiter_size + 1 < sizeof out->delimiter; text++) {
        bool tab = ki_starts_with(text, "\\t");
        out->delimiter[out->delimiter_size++] = tab ? '\t' : *text;
        text += tab;
    }
    if (*text || !out->delimiter_size || strpbrk(out->delimiter, "\r\n") ||
        memchr(out->delimiter, quote, out->delimiter_size) ||
        memchr(out->delimiter, out->escape, out->delimiter_size) ||
        ki_utf8_valid_length(out->delimiter, out->delimiter_size) < out->delimiter_size)
        return ki_fail(err, KINGEST_EUSAGE,
                       "--delimiter takes 1 to 15 bytes of UTF-8, with no line break, quote or "
                       "escape among them");
    return KINGEST_OK;
}

static kingest_status read_hints(ki_settings *settings, kingest_error *err) {
    const kingest_options *options = &settings->options;
    ki_sniff_hints *hints = &settings->hints;
    KI_TRY(read_dialect(options, &hints->dialect, err));
    KI_TRY(read_count("--skip-lines", options->skip_lines, &hints->skip_lines, err));
    hints->quote_given = options->quote != NULL;
    hints->skip_given = options->skip_lines != NULL;
    hints->header = options->header;
    hints->no_header = options->no_header;
    if (options->header && options->no_header)
        return ki_fail(err, KINGEST_EUSAGE, "--header and --no-header cannot be used together");
    for (const char *name = options->names, *end; name; name = *end ? end + 1 : NULL) {
        end = strchrnul(name, ',');
        KI_TRY(ki_strings_add(&hints->names, err, "%.*s", (int)(end - name), name));
    }
    const char *decimal = options->decimal, *format = options->date_format;
    if (decimal && strcmp(decimal, ".") != 0 && strcmp(decimal, ",") != 0)
        return ki_fail(err, KINGEST_EUSAGE, "--decimal takes '.' or ',', not '%s'", decimal);
    if (format && !strchr(format, '%'))
        return ki_fail(err, KINGEST_EUSAGE,
                       "--date-format takes a format such as %%d/%%m/%%Y, not '%s'", format);
    for (const char *at = format; at && (at = strchr(at, '%')) && at[1]; at += 2)
        if (strchr("UWVGg", at[1]))
            return ki_fail(err, KINGEST_EUSAGE, "--date-format does not read week numbers (%%%c)",
                           at[1]);
    hints->rules =
        (ki_rules){.trim = options->trim, .decimal = decimal ? *decimal : 0, .date_format = format};
    KI_EACH_SCOPED (null, settings->lists[KI_NULLS])
        KI_TRY(ki_strings_add(&hints->rules.nulls, err, "%s", null->value));
    return KINGEST_OK;
}

static kingest_status read_types(ki_settings *settings, kingest_error *err) {
    for (size_t i = 0; i < settings->lists[KI_TYPES].count; i++) {
        const ki_scoped *given = &settings->lists[KI_TYPES].items[i];
        ki_type type;
        if (!given->glob || !ki_type_parse(ki_span_of(given->value), &type))
            return ki_fail(err, KINGEST_EUSAGE,
                           "--type takes GLOB=TYPE, not '%s'. TYPE is " KI_TYPE_NAMES,
                           settings->options.types.items[i]);
    }
    const char *path = settings->options.schema;
    if (!path)
        return KINGEST_OK;
    ki_buffer file = {0};
    kingest_status status = ki_read_file(path, 256 * KI_MIB, &file, err);
    const char *text = ki_without_bom(ki_span_of(ki_buffer_string(&file))).data;
    bool json = strchr("{[", text[strspn(text, " \t\r\n")]) && *text;
    if (status == KINGEST_OK)
        status = (json ? ki_schema_parse : ki_dtypes_parse)(&settings->schema, text, path, err);
    ki_buffer_free(&file);
    return status;
}

static kingest_status read_sample(ki_settings *settings, kingest_error *err) {
    const kingest_options *options = &settings->options;
    KI_TRY(read_count("--seed", options->seed, &settings->seed, err));
    if (!options->sample && (options->sample_by || options->seed))
        return ki_fail(err, KINGEST_EUSAGE, "%s needs --sample PERCENT",
                       options->sample_by ? "--sample-by" : "--seed");
    if (!options->sample)
        return KINGEST_OK;
    ki_span text = ki_span_of(options->sample);
    text.size -= ki_span_has_suffix(text, "%");
    ki_number number;
    double percent;
    if (!ki_number_parse(text, '.', &number) || !ki_number_to_real(&number, KI_FLOAT64, &percent) ||
        percent <= 0 || percent > 100)
        return ki_fail(
            err, KINGEST_EUSAGE,
            "--sample takes a percentage above 0 and up to 100, such as 5 or 0.1, not '%s'",
            options->sample);
    double share = percent / 100 * 0x1p64;
    settings->sample_share = share < 0x1p64 ? (uint64_t)share : UINT64_MAX;
    return KINGEST_OK;
}

static kingest_status read_filters(ki_settings *settings, kingest_error *err) {
    const kingest_options *options = &settings->options;
    settings->limit = UINT64_MAX;
    if (options->limit)
        KI_TRY(read_count("--limit", options->limit, &settings->limit, err));
    if (!(settings->wheres = calloc(options->where.count + 1, sizeof *settings->wheres)))
        return ki_out_of_memory(err);
    for (size_t i = 0; i < options->where.count; i++) {
        ki_where *where = &settings->wheres[i];
        KI_TRY(ki_where_parse(options->where.items[i], &settings->hints.rules, where, err));
        KI_TRY(ki_scoped_add(&settings->lists[KI_WHERES], where->column, strlen(where->column),
                             NULL, err));
    }
    return KINGEST_OK;
}

static kingest_status read_run(ki_settings *settings, kingest_error *err) {
    static const char *const modes[] = {"set-aside", "skip", "pad", "fail"};
    const kingest_options *options = &settings->options;
    while (options->bad_rows && strcmp(options->bad_rows, modes[settings->bad_rows]) != 0)
        if (settings->bad_rows++ == KI_FAIL)
            return ki_fail(err, KINGEST_EUSAGE,
                           "--bad-rows takes set-aside, skip, pad or fail, not '%s'",
                           options->bad_rows);
    if (options->level > 19)
        return ki_fail(err, KINGEST_EUSAGE, "--level takes 1 to 19");
    uint64_t block_size;
    KI_TRY(read_count("KINGEST_BLOCK_SIZE", ki_getenv("KINGEST_BLOCK_SIZE"), &block_size, err));
    settings->block_size = KI_MIN(block_size, KI_LONGEST_RECORD);
    settings->threads =
        options->threads ? KI_MIN(options->threads, KI_MAX_THREADS) : ki_usable_cores();
    settings->part_size = options->part_size ? options->part_size : DEFAULT_PART_SIZE;
    uint64_t memory = options->memory ? options->memory : DEFAULT_MEMORY;
    for (size_t i = 0; i < options->where.count; i++)
        memory -= KI_MIN(memory / 2, ki_set_memory(&settings->wheres[i].values));
    settings->window_size = KI_MIN(memory / 8, LARGEST_GROUP);
    /* To cut a group, the finish holds it in several forms at once. */
    bool cut = options->partition_by.count || options->partitions || options->part_rows;
    size_t group_size = settings->window_size / (cut ? 2 : 1);
    settings->group_size = KI_MAX(1, KI_MIN(group_size, settings->part_size));
    if (options->partitions > KI_MOST_PARTITIONS)
        return ki_fail(err, KINGEST_EUSAGE, "--partitions takes 1 to %d", KI_MOST_PARTITIONS);
    if (options->partitions && !options->partition_by.count &&
        (options->part_rows || options->part_size))
        return ki_fail(err, KINGEST_EUSAGE,
                       "--partitions and %s both decide where parts end. Give one of them",
                       options->part_rows ? "--part-rows" : "--part-size");
    return ki_kernel_pick(ki_getenv("KINGEST_KERNEL"), &settings->kernel, err);
}

/* These end up in Parquet and JSON, which take nothing but UTF-8. */
static kingest_status check_name(const char *flag, const char *name, kingest_error *err) {
    if (name && (!*name || ki_utf8_valid_length(name, strlen(name)) < strlen(name)))
        return ki_fail(err, KINGEST_EUSAGE, "%s must be UTF-8, and not empty", flag);
    return KINGEST_OK;
}

kingest_status ki_settings_init(ki_settings *settings, const kingest_options *options,
                                kingest_error *err) {
    *settings = (ki_settings){.options = options ? *options : (kingest_options){0}};
    options = &settings->options;
    KI_TRY(check_name("--names", options->names, err));
    KI_TRY(check_name("--table", options->table, err));
    KI_TRY(check_name("--source-column", options->source_column, err));
    if (options->out && !*options->out)
        return ki_fail(err, KINGEST_EUSAGE, "--out must not be empty");
    ki_decimal_prepare();
    KI_TRY(ki_scoped_read(options, settings->lists, err));
    KI_TRY(read_hints(settings, err));
    KI_TRY(read_types(settings, err));
    KI_TRY(read_sample(settings, err));
    KI_TRY(read_filters(settings, err));
    return read_run(settings, err);
}

void ki_settings_free(ki_settings *settings) {
    for (size_t i = 0; settings->wheres && i < settings->options.where.count; i++)
        ki_where_free(&settings->wheres[i]);
    free(settings->wheres);
    ki_scoped_free(settings->lists);
    ki_strings_free(&settings->hints.names);
    ki_strings_free(&settings->hints.rules.nulls);
    ki_schema_free(&settings->schema);
}

const char *ki_settings_encoding(const ki_settings *settings, const char *path) {
    const char *general = NULL, *own = NULL;
    KI_EACH_SCOPED (scoped, settings->lists[KI_ENCODINGS]) {
        if (!scoped->glob)
            general = scoped->value;
        else if (ki_member_matches(scoped->glob, path))
            own = scoped->value;
    }
    const char *name = own ? own : general;
    return name && strcasecmp(name, "utf-8") != 0 && strcasecmp(name, "utf8") != 0 ? name : NULL;
}
