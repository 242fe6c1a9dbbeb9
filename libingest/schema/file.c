#include "schema/file.h"

#include <cJSON.h>
#include <stdlib.h>

#include "base/utf8.h"

/* A column's number is one of these, plus its type. */
enum { DRAFTED = 0x100, SET = 0x200, TYPE_MASK = 0xFF };

static kingest_status remember(ki_map *map, const char *name, size_t number, kingest_error *err) {
    size_t *slot = ki_map_at(map, name);
    if (slot)
        *slot = number;
    return slot ? KINGEST_OK : ki_out_of_memory(err);
}

typedef struct {
    char text[1024];
} pattern;

/* What the paths of a table's shards have in common: each number in the name becomes a line break.
 */
static pattern pattern_of(const char *path) {
    pattern result = {0};
    const char *name = ki_base_name(path);
    for (char *to = result.text; *path && to + 1 < result.text + sizeof result.text; path++)
        if (path < name || !ki_is_digit(*path))
            *to++ = *path;
        else if (!ki_is_digit(path[1]))
            *to++ = '\n';
    return result;
}

kingest_status ki_schema_add_table(ki_schema *schema, const char *name, const char *member,
                                   kingest_error *err) {
    if (!KI_ADD(schema->columns, schema->count))
        return ki_out_of_memory(err);
    if (name)
        KI_TRY(remember(&schema->tables, name, schema->count, err));
    if (!member)
        return KINGEST_OK;
    KI_TRY(remember(&schema->members, member, schema->count, err));
    return remember(&schema->members, pattern_of(member).text, schema->count, err);
}

kingest_status ki_schema_add_column(ki_schema *schema, const char *name, ki_span type, bool set,
                                    const char *path, kingest_error *err) {
    ki_type parsed;
    if (!ki_type_parse(type, &parsed))
        return ki_fail(err, KINGEST_EUSAGE, "%s: column %s has the type '%.*s'. Use " KI_TYPE_NAMES,
                       path, name, (int)type.size, type.data);

    return remember(&schema->columns[schema->count - 1], name, (set ? SET : DRAFTED) | parsed, err);
}

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static kingest_status read_tables(ki_schema *schema, const cJSON *root, const char *path,
                                  kingest_error *err) {
    const cJSON *version = cJSON_GetObjectItem(root, "format_version");
    const cJSON *tables = cJSON_GetObjectItem(root, "tables"), *table, *column;
    if (version && cJSON_GetNumberValue(version) != KI_FORMAT_VERSION)
        return ki_fail(
            err, KINGEST_EUSAGE,
            "%s has format_version %g, and this kingest reads only %d. Use a later kingest", path,
            cJSON_GetNumberValue(version), KI_FORMAT_VERSION);
    if (!cJSON_IsArray(tables))
        return ki_fail(
            err, KINGEST_EUSAGE,
            "%s has no list of \"tables\". kingest schema SRC -o FILE writes one to edit", path);
    cJSON_ArrayForEach(table, tables) {
        KI_TRY(ki_schema_add_table(schema, text_of(table, "name"), text_of(table, "file"), err));
        const cJSON *columns = cJSON_GetObjectItem(table, "columns");
        cJSON_ArrayForEach(column, columns) {
            const char *name = text_of(column, "name"), *type = text_of(column, "type");
            const char *inferred = text_of(column, "inferred");
            if (!name || !type)
                return ki_fail(err, KINGEST_EUSAGE,
                               "%s: each column needs a \"name\" and a \"type\"", path);
            bool set = !inferred || strcmp(type, inferred) != 0;
            if (set || !cJSON_IsTrue(cJSON_GetObjectItem(column, "undecided")))
                KI_TRY(ki_schema_add_column(schema, name, ki_span_of(type), set, path, err));
        }
    }
    return KINGEST_OK;
}

kingest_status ki_schema_parse(ki_schema *schema, const char *text, const char *path,
                               kingest_error *err) {
    const char *end = text;
    cJSON *root = cJSON_ParseWithOpts(text, &end, true);
    if (!root)
        return ki_fail(err, KINGEST_EUSAGE, "%s is not valid JSON, at line %zu", path,
                       1 + ki_count_byte(text, (size_t)(end - text), '\n'));
    kingest_status status = read_tables(schema, root, path, err);
    cJSON_Delete(root);
    return status;
}

const ki_map *ki_schema_find(const ki_schema *schema, const char *member, kingest_strings names) {
    size_t number = ki_map_get(&schema->members, member);
    number = number ? number : ki_map_get(&schema->members, pattern_of(member).text);
    for (size_t i = 0; i < names.count && !number; i++)
        number = ki_map_get(&schema->tables, names.items[i]);
    return number ? &schema->columns[number - 1] : schema->count == 1 ? schema->columns : NULL;
}

bool ki_schema_apply(const ki_map *columns, const char *name, ki_rules *rules) {
    size_t number = columns ? ki_map_get(columns, name) : 0;
    if (!number)
        return false;
    rules->type = (ki_type)(number & TYPE_MASK);
    rules->set = number & SET;
    rules->drafted = number & DRAFTED;
    rules->compact |=
        rules->type == KI_FLOAT32 || (ki_type_is_integer(rules->type) && rules->type != KI_INT64);
    return true;
}

void ki_schema_free(ki_schema *schema) {
    for (size_t i = 0; i < schema->count; i++)
        ki_map_free(&schema->columns[i]);
    free(schema->columns);
    ki_map_free(&schema->tables);
    ki_map_free(&schema->members);
}
