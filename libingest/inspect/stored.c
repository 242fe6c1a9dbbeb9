#include "inspect/stored.h"

#include <stdlib.h>

#include "schema/header.h"

/* Leaves no part at the end, or after a failure. */
static kingest_status open_next_part(ki_stored_table *table, kingest_error *err) {
    char *path = NULL;
    ki_part_file_release(table->part);
    table->part = NULL;
    do {
        free(path);
        KI_TRY(ki_file_walk_next(&table->walk, &path, err));
    } while (path && (!ki_has_suffix(path, KI_PART_SUFFIX) || *ki_base_name(path) == '.'));
    if (!path)
        return KINGEST_OK;
    return ki_part_file_open(path, table->first, &table->part, err);
}

kingest_status ki_stored_rewind(ki_stored_table *table, kingest_error *err) {
    KI_TRY(ki_file_walk_start(&table->walk, table->path, err));
    KI_TRY(open_next_part(table, err));
    return table->part ? KINGEST_OK : ki_fail(err, KINGEST_EDATA, "%s has no parts", table->path);
}

kingest_status ki_stored_open(ki_stored_table *table, const char *path, kingest_strings columns,
                              kingest_error *err) {
    *table = (ki_stored_table){0};
    KI_TRY(ki_find_table(path, &table->path, err));
    if (!(table->name = ki_table_name_of(table->path)))
        return ki_out_of_memory(err);
    KI_TRY(ki_stored_rewind(table, err));
    table->first = table->part;
    table->first->users++;
    table->columns = table->first->columns;
    table->column_count = table->first->column_count;
    KI_TRY(ki_stored_pick(table, "--columns", columns, &table->picked, &table->picked_count, err));
    if (!table->picked_count)
        for (; table->picked_count < table->column_count; table->picked_count++)
            table->picked[table->picked_count] = table->picked_count;
    return KINGEST_OK;
}

kingest_status ki_stored_pick(const ki_stored_table *table, const char *flag, kingest_strings lists,
                              size_t **picked, size_t *count, kingest_error *err) {
    const char **names = calloc(table->column_count, sizeof *names);
    if (!names)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < table->column_count; i++)
        names[i] = table->columns[i].name;
    kingest_status status =
        ki_pick_columns(flag, lists, names, table->column_count, picked, count, err);
    free(names);
    return status;
}

kingest_status ki_stored_next(ki_stored_table *table, ki_row_group *group, kingest_error *err) {
    group->rows = 0;
    while (table->part && !table->part->metadata.groups_left)
        KI_TRY(open_next_part(table, err));
    return table->part ? ki_part_file_next(table->part, group, err) : KINGEST_OK;
}

void ki_stored_close(ki_stored_table *table) {
    ki_part_file_release(table->part);
    ki_part_file_release(table->first);
    ki_file_walk_free(&table->walk);
    free(table->picked);
    free(table->name);
    free(table->path);
}
