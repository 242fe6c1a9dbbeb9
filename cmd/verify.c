#include "json.h"
#include "results.h"
#include "table.h"
#include "terminal.h"

static bool add_table(cJSON *object, const kingest_checked_table *table) {
    bool added = cJSON_AddStringToObject(object, "name", table->name) &&
                 cJSON_AddNumberToObject(object, "rows", (double)table->rows) &&
                 cJSON_AddNumberToObject(object, "parts", (double)table->parts) &&
                 cJSON_AddNumberToObject(object, "bytes", (double)table->bytes) &&
                 cJSON_AddBoolToObject(object, "reported", table->reported);
    cJSON *problems = added ? cJSON_AddArrayToObject(object, "problems") : NULL;
    for (size_t i = 0; i < table->problems.count && added; i++)
        added = cli_json_add_string(problems, table->problems.items[i]);
    return added && problems;
}

static int print_json(const kingest_verdict *verdict, bool sound) {
    cJSON *json = cJSON_CreateObject();
    cJSON *tables =
        cJSON_AddBoolToObject(json, "ok", sound) ? cJSON_AddArrayToObject(json, "tables") : NULL;
    bool complete = tables;
    for (size_t i = 0; i < verdict->table_count && complete; i++)
        complete = add_table(cli_json_add_object(tables), &verdict->tables[i]);
    return cli_print_json(json, complete);
}

static int print_tables(const kingest_verdict *verdict) {
    static const char *const titles[] = {"table", "rows", "parts", "size", "result"};
    cli_table table = {.keys = 1};
    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++)
        cli_table_column(&table, titles[i], i >= 1 && i <= 3);
    for (size_t i = 0; i < verdict->table_count; i++) {
        const kingest_checked_table *checked = &verdict->tables[i];
        size_t problems = checked->problems.count;
        cli_table_cell(&table, checked->name);
        cli_table_cell(&table, kingest_show_count(checked->rows).text);
        cli_table_cell(&table, kingest_show_count(checked->parts).text);
        cli_table_cell(&table, kingest_show_bytes(checked->bytes).text);
        if (problems)
            cli_table_printf(&table, "%zu problem%s", problems, cli_plural(problems));
        else
            cli_table_cell(&table, checked->reported ? "ok" : "ok, but no report lists its parts");
    }
    return cli_table_print(&table);
}

int cli_verify(const cli_arguments *arguments) {
    kingest_error err;
    kingest_verdict *verdict;
    kingest_status status =
        kingest_verify(arguments->operands.items[0], &arguments->options, &verdict, &err);
    if (!verdict)
        return cli_fail(&err);
    cli_end_progress();
    int code = arguments->json    ? print_json(verdict, status == KINGEST_OK)
               : arguments->quiet ? 0
                                  : print_tables(verdict);
    for (size_t i = 0; i < verdict->table_count; i++)
        for (size_t k = 0; k < verdict->tables[i].problems.count; k++)
            cli_say("error", verdict->tables[i].problems.items[k]);
    kingest_verdict_free(verdict);
    return code ? code : cli_exit_code(status);
}
