/* The types that a --schema file gives. */
#pragma once

#include "base/map.h"
#include "schema/facts.h"

#define KI_FORMAT_VERSION 1

/* Zero gives no types. */
typedef struct {
    ki_map tables;  /* index + 1, by name */
    ki_map members; /* the same, by the path of a table's first member, and by its pattern */
    ki_map *columns;
    size_t count;
} ki_schema;

/* `text` is a schema.json; `path` is for messages. */
kingest_status ki_schema_parse(ki_schema *schema, const char *text, const char *path,
                               kingest_error *err);
/* Starts a table, which ki_schema_add_column() then fills. Either name may be NULL. */
kingest_status ki_schema_add_table(ki_schema *schema, const char *name, const char *member,
                                   kingest_error *err);
/* A type that is not `set` is a draft. */
kingest_status ki_schema_add_column(ki_schema *schema, const char *name, ki_span type, bool set,
                                    const char *path, kingest_error *err);

/* The columns for the member, or for the first of its table's possible names that the schema has.
 * A schema of one table serves any. NULL if there are none. */
const ki_map *ki_schema_find(const ki_schema *schema, const char *member, kingest_strings names);
/* False if the schema lacks the column. A narrow draft widens as under --compact. */
bool ki_schema_apply(const ki_map *columns, const char *name, ki_rules *rules);
void ki_schema_free(ki_schema *schema);
