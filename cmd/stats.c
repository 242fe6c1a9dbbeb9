#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "table.h"
#include "terminal.h"

enum { DEFAULT_GROUPS = 100, FIGURES = 6, SUM = 2, MEAN = 3 };

/* Sums and means of decimals end in noise, which only takes room. */
static void add_rounded(cli_table *table, const char *cell) {
    if (cell && strchr(cell, '.') && strlen(cell) > 12)
        cli_table_printf(table, "%.10g", strtod(cell, NULL));
    else
        cli_table_cell(table, cell);
}

static int print_grid(const kingest_grid *grid) {
    size_t first_figure = grid->column_count - FIGURES;
    cli_table table = {.keys = first_figure};
    for (size_t i = 0; i < grid->column_count; i++)
        cli_table_column(&table, grid->columns[i].name, !cli_is_text(grid->columns[i].type));
    for (size_t row = 0; row < grid->row_count; row++) {
        for (size_t i = 0; i < grid->column_count; i++) {
            const char *cell = grid->cells[row * grid->column_count + i];
            if (i == first_figure + SUM || i == first_figure + MEAN)
                add_rounded(&table, cell);
            else
                cli_table_cell(&table, cell || i >= first_figure ? cell : "(null)");
        }
    }
    return cli_table_print(&table);
}

static int show(const cli_arguments *arguments) {
    kingest_error err;
    kingest_view *view;
    size_t groups = arguments->rows ? arguments->rows : DEFAULT_GROUPS;
    if (kingest_stats(arguments->operands.items[0], arguments->by, groups, &arguments->options,
                      &view, &err) != KINGEST_OK)
        return cli_fail(&err);
    cli_end_progress();
    int code = print_grid(view->tables);
    if (view->groups > groups)
        printf("(%s of %s groups shown; -n shows more, and --format csv all)\n",
               kingest_show_count(groups).text, kingest_show_count(view->groups).text);
    kingest_view_free(view);
    return code;
}

int cli_stats(const cli_arguments *arguments) {
    const char *format = arguments->json ? "json" : arguments->format;
    if (!format)
        return show(arguments);
    kingest_error err;
    kingest_options options = arguments->options;
    options.monitor.progress = NULL; /* it would land among the lines */
    kingest_status status = kingest_stats_write(arguments->operands.items[0], arguments->by,
                                                arguments->rows ? arguments->rows : SIZE_MAX,
                                                &options, format, STDOUT_FILENO, &err);
    return status == KINGEST_OK ? 0 : cli_fail(&err);
}
