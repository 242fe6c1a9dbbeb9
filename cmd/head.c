#include <string.h>

#include "json.h"
#include "results.h"
#include "table.h"
#include "terminal.h"

enum { DEFAULT_ROWS = 10 };

static int print_grid(const kingest_grid *grid) {
    cli_table table = {0};
    for (size_t i = 0; i < grid->column_count; i++)
        cli_table_column(&table, grid->columns[i].name, !cli_is_text(grid->columns[i].type));
    for (size_t i = 0; i < grid->column_count; i++)
        cli_table_cell(&table, grid->columns[i].type);
    for (size_t i = 0; i < grid->row_count * grid->column_count; i++)
        cli_table_cell(&table, grid->cells[i]);
    return cli_table_print(&table);
}

static int print_view(const kingest_view *view) {
    int code = 0;
    for (size_t i = 0; i < view->table_count && !code; i++) {
        if (view->table_count > 1) {
            printf("%s==> ", i ? "\n" : "");
            cli_put(stdout, view->tables[i].name);
            printf(" <==\n");
        }
        code = print_grid(&view->tables[i]);
    }
    return code;
}

/* Numbers keep their digits. JSON has none for times or infinities. */
static bool add_cell(cJSON *row, const char *type, const char *cell) {
    bool bare = cell && !cli_is_text(type) && strcmp(type, "date") != 0 &&
                strcmp(type, "timestamp") != 0 && !strchr(cell, 'n');
    return bare ? cJSON_AddItemToArray(row, cJSON_CreateRaw(cell)) : cli_json_add_string(row, cell);
}

static bool add_grid(cJSON *object, const kingest_grid *grid) {
    bool added = cJSON_AddStringToObject(object, "name", grid->name);
    cJSON *columns = cJSON_AddArrayToObject(object, "columns");
    cJSON *rows = cJSON_AddArrayToObject(object, "rows");
    for (size_t i = 0; i < grid->column_count && added; i++) {
        cJSON *column = cli_json_add_object(columns);
        added = cJSON_AddStringToObject(column, "name", grid->columns[i].name) &&
                cJSON_AddStringToObject(column, "type", grid->columns[i].type);
    }
    added = added && rows;
    for (size_t r = 0; r < grid->row_count && added; r++) {
        cJSON *row = cJSON_CreateArray();
        added = cJSON_AddItemToArray(rows, row);
        for (size_t i = 0; i < grid->column_count && added; i++)
            added = add_cell(row, grid->columns[i].type, grid->cells[r * grid->column_count + i]);
    }
    return added;
}

static int print_json(const kingest_view *view) {
    cJSON *json = cJSON_CreateObject(), *tables = cJSON_AddArrayToObject(json, "tables");
    bool complete = tables;
    for (size_t i = 0; i < view->table_count && complete; i++)
        complete = add_grid(cli_json_add_object(tables), &view->tables[i]);
    return cli_print_json(json, complete);
}

/* The tables' own notes would judge whole columns by a few rows. */
static void say_notes(const cli_arguments *arguments, const kingest_report *report) {
    uint64_t rejected = 0;
    for (size_t i = 0; i < report->table_count; i++)
        rejected += report->tables[i].rows_rejected;
    if (rejected && !arguments->quiet)
        cli_say("note", "bad rows were left out; --bad-rows fail names the first");
    cli_say_notes(arguments, report, false);
}

int cli_head(const cli_arguments *arguments) {
    kingest_error err;
    kingest_view *view;
    kingest_status status =
        kingest_head(arguments->operands.items[0], arguments->rows ? arguments->rows : DEFAULT_ROWS,
                     &arguments->options, &view, &err);
    if (!view)
        return cli_fail(&err);
    cli_end_progress();
    int code = arguments->json ? print_json(view) : print_view(view);
    if (view->report)
        say_notes(arguments, view->report);
    kingest_view_free(view);
    return code ? code : cli_exit_code(status);
}
