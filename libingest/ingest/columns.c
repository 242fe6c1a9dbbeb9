#include "ingest/columns.h"

#include <stdlib.h>
#include <strings.h>

#include "base/near.h"
#include "ingest/member.h"
#include "ingest/recipe.h"
#include "schema/fill.h"
#include "schema/header.h"

/* A "field" is a column of the file, by its place there. The --source-column comes after them. */
typedef struct {
    const ki_settings *settings;
    ki_shard *shard;
    ki_header header; /* whose aliases are the new names */
    const char **old_names;
    const char **names;
    size_t fields;
    size_t *places; /* for each field, its column + 1, or 0 */
    size_t rank;    /* of the columns that are taken next */
    kingest_error *err;
} chooser;

static size_t next_named(const chooser *c, ki_scoped *scoped, size_t from) {
    size_t field = scoped->glob ? ki_header_next(&c->header, scoped->glob, from) : from;
    if (field < c->fields)
        scoped->used = true;
    return field;
}

/* For the flags that can use the --source-column. */
static bool names_source(const chooser *c, ki_scoped *scoped) {
    bool named = ki_header_next(&c->header, scoped->glob, c->fields) < c->header.count;
    if (named)
        scoped->used = true;
    return named;
}

#define EACH_FIELD(field, c, scoped)                                                               \
    for (size_t field = next_named(c, scoped, 0); (field) < (c)->fields;                           \
         (field) = next_named(c, scoped, (field) + 1))

static kingest_status name_fields(chooser *c) {
    const ki_scoped_list *lists = c->settings->lists;
    const char *source = c->settings->options.source_column;
    memcpy(c->old_names, c->shard->layout.names.items, c->fields * sizeof *c->names);
    c->old_names[c->fields] = source;
    memcpy(c->names, c->old_names, (c->fields + 1) * sizeof *c->names);
    c->header = (ki_header){.names = c->old_names, .count = c->fields + (source != NULL)};
    size_t flags = 0;
    for (size_t flag = 0; flag < KI_COLUMN_FLAG_COUNT; flag++)
        flags += lists[flag].count;
    if (flags)
        KI_TRY(ki_header_index(&c->header, c->err));
    KI_EACH_SCOPED (rename, lists[KI_RENAMES])
        EACH_FIELD (field, c, rename)
            c->names[field] = rename->value;
    c->header.aliases = c->names;
    return lists[KI_RENAMES].count ? ki_header_index(&c->header, c->err) : KINGEST_OK;
}

/* Returns the field's column. */
static size_t take(chooser *c, size_t field) {
    ki_shard *shard = c->shard;
    if (!c->places[field]) {
        shard->columns[shard->read_count] = (ki_shard_column){c->names[field], field, c->rank};
        c->places[field] = ++shard->read_count;
    }
    return c->places[field] - 1;
}

static kingest_status note_lack(const chooser *c, ki_scoped_flag flag, const char *glob,
                                const char *outcome) {
    if (c->settings->options.table) /* its other members have the column */
        return KINGEST_OK;
    return ki_strings_add(&c->shard->lacks, c->err, "no column matches %s%s%s, so %s",
                          ki_scoped_flag_name(flag), *glob ? " " : "", glob, outcome);
}

static kingest_status take_wanted(chooser *c, bool *dropped) {
    const ki_scoped_list *lists = c->settings->lists;
    KI_EACH_SCOPED (drop, lists[KI_DROPS])
        EACH_FIELD (field, c, drop)
            dropped[field] = true;
    bool listed = lists[KI_COLUMNS].count && c->settings->options.table;
    KI_EACH_SCOPED (wanted, lists[KI_COLUMNS]) {
        EACH_FIELD (field, c, wanted) {
            listed = true;
            if (!dropped[field])
                take(c, field);
        }
        (void)names_source(c, wanted); /* which is always kept */
        c->rank += c->settings->options.table != NULL;
    }
    for (size_t field = 0; field < c->fields && !listed; field++)
        if (!dropped[field])
            take(c, field);
    return listed || !lists[KI_COLUMNS].count ? KINGEST_OK
                                              : note_lack(c, KI_COLUMNS, "", "all are kept");
}

static kingest_status take_keys(chooser *c) {
    ki_shard *shard = c->shard;
    KI_EACH_SCOPED (key, c->settings->lists[KI_PARTITION_KEYS]) {
        KI_EACH_NAMED (field, &c->header, key->glob) {
            size_t *column = KI_ADD(shard->keys, shard->key_count);
            if (!column)
                return ki_out_of_memory(c->err);
            *column = field < c->fields ? take(c, field) : KI_NO_COLUMN;
        }
        if (!names_source(c, key) && next_named(c, key, 0) == c->header.count)
            KI_TRY(note_lack(c, KI_PARTITION_KEYS, key->glob, "that makes no partitions"));
    }
    return KINGEST_OK;
}

static kingest_status check_clashes(const chooser *c) {
    ki_map seen = {.ignore_case = true};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < c->shard->read_count && status == KINGEST_OK; i++) {
        size_t *times = ki_map_at(&seen, c->shard->columns[i].name);
        if (!times)
            status = ki_out_of_memory(c->err);
        else if (++*times > 1)
            status = ki_fail(c->err, KINGEST_EUSAGE,
                             "%s: --rename makes two columns named %s. Rename or --drop the other",
                             c->shard->path, c->shard->columns[i].name);
    }
    ki_map_free(&seen);
    return status;
}

/* In a table that --table unites, a member that lacks the column has nulls in it. */
static kingest_status add_test(chooser *c, ki_scoped_flag flag, ki_scoped *scoped,
                               const ki_where *where) {
    size_t field = next_named(c, scoped, 0);
    if (field == c->fields && field < c->header.count)
        return ki_fail(c->err, KINGEST_EUSAGE,
                       "%s cannot use the --source-column; -f picks members",
                       ki_scoped_flag_name(flag));
    const char *name = where ? where->column : scoped->glob;
    if (field >= c->fields && !c->settings->options.table)
        return note_lack(c, flag, name, "that keeps all rows");
    size_t other = field < c->fields ? next_named(c, scoped, field + 1) : c->fields;
    if (other < c->fields)
        return ki_fail(c->err, KINGEST_EUSAGE,
                       "%s: %s takes one column, and '%s' matches %s and %s", c->shard->path,
                       ki_scoped_flag_name(flag), name, c->old_names[field], c->old_names[other]);
    ki_row_test *test = KI_ADD(c->shard->tests, c->shard->test_count);
    if (!test)
        return ki_out_of_memory(c->err);
    *test = (ki_row_test){where, field < c->fields ? take(c, field) : KI_NO_COLUMN};
    return KINGEST_OK;
}

static kingest_status take_columns(chooser *c) {
    const ki_scoped_list *lists = c->settings->lists;
    ki_shard *shard = c->shard;
    bool *dropped = calloc(c->fields, sizeof *dropped);
    kingest_status status = dropped ? take_wanted(c, dropped) : ki_out_of_memory(c->err);
    free(dropped);
    KI_TRY(status);
    KI_TRY(take_keys(c));
    if (lists[KI_RENAMES].count)
        KI_TRY(check_clashes(c));
    shard->placeholder = !shard->read_count;
    if (shard->placeholder)
        take(c, 0);
    shard->column_count = shard->read_count;
    for (size_t i = 0; i < lists[KI_WHERES].count; i++)
        KI_TRY(add_test(c, KI_WHERES, &lists[KI_WHERES].items[i], &c->settings->wheres[i]));
    KI_EACH_SCOPED (key, lists[KI_SAMPLE_KEYS])
        KI_TRY(add_test(c, KI_SAMPLE_KEYS, key, NULL));
    return KINGEST_OK;
}

static kingest_status find_schema(const chooser *c, const ki_map **out) {
    const ki_settings *settings = c->settings;
    kingest_strings names = {0};
    kingest_status status =
        ki_possible_names(c->shard->path, settings->options.table, &names, c->err);
    *out = ki_schema_find(&settings->schema, c->shard->path, names);
    ki_strings_free(&names);
    if (status != KINGEST_OK || *out)
        return status;
    return ki_strings_add(&c->shard->lacks, c->err,
                          "%s has no table of this name, so all types are inferred",
                          settings->options.schema);
}

static kingest_status start_rules(const chooser *c) {
    const kingest_options *options = &c->settings->options;
    ki_shard *shard = c->shard;
    const ki_map *schema = NULL;
    if (options->schema)
        KI_TRY(find_schema(c, &schema));
    for (size_t i = 0; i < shard->read_count; i++) {
        ki_rules *rules = &shard->rules[i];
        *rules = c->settings->hints.rules;
        rules->nulls = (kingest_strings){0};
        rules->semicolons = strcmp(shard->layout.dialect.delimiter, ";") == 0;
        rules->compact = options->compact;
        rules->float32 = options->float32;
        if (!ki_schema_apply(schema, c->old_names[shard->columns[i].field], rules))
            (void)ki_schema_apply(schema, shard->columns[i].name, rules);
        if (options->all_text && !rules->set) {
            rules->type = KI_STRING;
            rules->set = true;
        }
    }
    return KINGEST_OK;
}

/* What one might take for a way to compute the fill. */
static bool names_a_method(const char *fill) {
    static const char *const methods[] = {"mean", "median", "mode", "ffill", "bfill"};
    for (size_t i = 0; i < KI_COUNT(methods); i++)
        if (strcasecmp(fill, methods[i]) == 0)
            return true;
    return false;
}

static kingest_status add_rule(const chooser *c, ki_scoped_flag flag, const ki_scoped *scoped,
                               size_t field) {
    ki_rules *rules = &c->shard->rules[c->places[field] - 1];
    if (flag == KI_TYPES) {
        rules->set = ki_type_parse(ki_span_of(scoped->value), &rules->type);
    } else if (flag == KI_NULLS) {
        const char **token = KI_ADD(rules->nulls.items, rules->nulls.count);
        if (!token)
            return ki_out_of_memory(c->err);
        *token = scoped->value;
    } else {
        if (names_a_method(scoped->value) && !(rules->set && ki_type_is_text(rules->type)))
            return ki_fail(
                c->err, KINGEST_EUSAGE,
                "--fill %s=%s: a fill is a value, and is not computed. kingest report shows "
                "means and medians. For the word itself, add --type %s=string",
                scoped->glob, scoped->value, scoped->glob);
        rules->fill = scoped->value;
        rules->fill_is_named =
            ki_map_get(&c->header.index, scoped->glob) || !strpbrk(scoped->glob, "*?[");
        if (rules->set && rules->fill_is_named &&
            !ki_fill_fits(rules, &(ki_reading){rules->type, .utc = true}, &(ki_value){0}))
            return ki_fail(c->err, KINGEST_EUSAGE, "%s: --fill %s=%s does not fit the type %s",
                           c->shard->path, scoped->glob, scoped->value, ki_type_name(rules->type));
    }
    return KINGEST_OK;
}

static kingest_status choose(chooser *c) {
    ki_shard *shard = c->shard;
    KI_TRY(name_fields(c));
    KI_TRY(take_columns(c));
    if (!(shard->rules = calloc(shard->read_count, sizeof *shard->rules)))
        return ki_out_of_memory(c->err);
    KI_TRY(start_rules(c));
    for (ki_scoped_flag flag = KI_TYPES; flag <= KI_FILLS; flag++)
        KI_EACH_SCOPED (scoped, c->settings->lists[flag])
            EACH_FIELD (field, c, scoped)
                if (c->places[field])
                    KI_TRY(add_rule(c, flag, scoped, field));
    if (shard->placeholder) /* so that no value of it makes a bad row */
        shard->rules->type = KI_STRING;
    shard->rules->set |= shard->placeholder;
    return KINGEST_OK;
}

kingest_status ki_columns_choose(const ki_settings *settings, ki_shard *shard, kingest_error *err) {
    size_t fields = shard->layout.names.count;
    chooser c = {settings,
                 shard,
                 .old_names = calloc(fields + 1, sizeof *c.old_names),
                 .names = calloc(fields + 1, sizeof *c.names),
                 .fields = fields,
                 .places = calloc(fields, sizeof *c.places),
                 .err = err};
    shard->columns = calloc(fields, sizeof *shard->columns);
    kingest_status status =
        c.old_names && c.names && c.places && shard->columns ? choose(&c) : ki_out_of_memory(err);
    if (status == KINGEST_OK)
        status = ki_recipe_of_shard(settings, shard, &shard->recipe, err);
    ki_header_free(&c.header);
    free(c.old_names);
    free(c.names);
    free(c.places);
    return status;
}

static kingest_status refuse(ki_scoped_flag flag, const char *name, ki_shard *const *shards,
                             size_t count, kingest_error *err) {
    ki_near near = {0};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < count; i++) {
        const kingest_strings *names = &shards[i]->layout.names;
        for (size_t k = 0; k < names->count && status == KINGEST_OK; k++)
            status = ki_near_consider(&near, name, names->items[k], names->items[k], err);
    }
    if (status == KINGEST_OK) {
        ki_error_set(err, KINGEST_EUSAGE, "%s '%s' matches no column", ki_scoped_flag_name(flag),
                     name);
        ki_near_tell(&near, err);
        status =
            ki_fail(err, KINGEST_EUSAGE, "%s. kingest schema SRC lists them all", err->message);
    }
    ki_near_free(&near);
    return status;
}

static const char *first_unfound(const ki_settings *settings, ki_scoped_flag *flag) {
    for (*flag = 0; *flag < KI_COLUMN_FLAG_COUNT; ++*flag)
        KI_EACH_SCOPED (scoped, settings->lists[*flag])
            if (scoped->glob && !scoped->used)
                return scoped->glob;
    return NULL;
}

bool ki_columns_all_found(const ki_settings *settings) {
    return !first_unfound(settings, &(ki_scoped_flag){0});
}

kingest_status ki_columns_check_flags(const ki_settings *settings, ki_shard *const *shards,
                                      size_t count, kingest_error *err) {
    ki_scoped_flag flag;
    const char *name = first_unfound(settings, &flag);
    const char *source = settings->options.source_column;
    if (name && source && strcasecmp(name, source) == 0)
        return ki_fail(
            err, KINGEST_EUSAGE,
            "%s cannot change the --source-column, which is text with the name that you give it",
            ki_scoped_flag_name(flag));
    return name ? refuse(flag, name, shards, count, err) : KINGEST_OK;
}
