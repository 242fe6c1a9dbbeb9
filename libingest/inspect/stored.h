/* A table that kingest wrote, read one row group after the other. */
#pragma once

#include "inspect/folder.h"
#include "inspect/part.h"

/* For one thread at a time. Zero holds nothing. */
typedef struct {
    char *path;
    char *name;
    const ki_field *columns;
    size_t column_count;
    size_t *picked; /* by --columns, or else all */
    size_t picked_count;

    ki_file_walk walk;
    ki_part_file *first;
    ki_part_file *part;
} ki_stored_table;

/* `path` is as for ki_find_table(). Call ki_stored_close() whatever the result. */
kingest_status ki_stored_open(ki_stored_table *table, const char *path, kingest_strings columns,
                              kingest_error *err);
/* As ki_pick_columns(), among this table's. */
kingest_status ki_stored_pick(const ki_stored_table *table, const char *flag, kingest_strings lists,
                              size_t **picked, size_t *count, kingest_error *err);
/* The group has no rows at the end of the table. */
kingest_status ki_stored_next(ki_stored_table *table, ki_row_group *group, kingest_error *err);
kingest_status ki_stored_rewind(ki_stored_table *table, kingest_error *err);
void ki_stored_close(ki_stored_table *table);
