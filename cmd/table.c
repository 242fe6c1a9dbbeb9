#include "table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "terminal.h"

enum { GAP = 2, WIDEST_TEXT = 66, NARROWEST_CUT = 20, MOST_BANDS = 4, UNSIZED_TERMINAL = 120 };

bool cli_is_text(const char *type) {
    return type && (strcmp(type, "string") == 0 || strcmp(type, "category") == 0);
}

/* Room for one more, in an array whose capacity is its count rounded up to a power of two. */
static void *grown(cli_table *table, void *array, size_t count, size_t size) {
    void *larger = count & (count - 1) ? array : reallocarray(array, count ? 2 * count : 1, size);
    table->failed |= !larger;
    return larger ? larger : array;
}

/* Takes `text`, which is NULL if memory ran out. */
static void add_cell(cli_table *table, char *text) {
    table->cells = grown(table, table->cells, table->cell_count, sizeof *table->cells);
    table->failed |= !text;
    if (table->failed)
        free(text);
    else
        table->cells[table->cell_count++] = text;
}

void cli_table_printf(cli_table *table, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    add_cell(table, vasprintf(&text, format, arguments) < 0 ? NULL : text);
    va_end(arguments);
}

void cli_table_cell(cli_table *table, const char *text) {
    add_cell(table, strdup(text ? text : ""));
}

void cli_table_column(cli_table *table, const char *title, bool figures) {
    table->columns = grown(table, table->columns, table->column_count, sizeof *table->columns);
    if (!table->failed)
        table->columns[table->column_count++] = (cli_table_place){.figures = figures};
    cli_table_cell(table, title);
}

/* A file or a pipe has no edge, unless COLUMNS gives it one. */
static size_t screen_width(void) {
    const char *columns = getenv("COLUMNS");
    size_t asked = columns ? strtoul(columns, NULL, 10) : 0;
    struct winsize window;
    if (asked)
        return asked;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0)
        return SIZE_MAX;
    return window.ws_col ? window.ws_col : UNSIZED_TERMINAL;
}

static size_t cut_width(const cli_table_place *column, size_t widest_text) {
    return column->figures || column->width < widest_text ? column->width : widest_text;
}

static size_t line_width(const cli_table *table, size_t widest_text) {
    size_t width = 0;
    for (size_t i = 0; i < table->column_count; i++)
        width += (i ? GAP : 0) + cut_width(&table->columns[i], widest_text);
    return width;
}

static void size_columns(cli_table *table, size_t screen) {
    for (size_t i = 0; i < table->cell_count; i++) {
        cli_table_place *column = &table->columns[i % table->column_count];
        column->width = cli_widen(column->width, table->cells[i], screen);
    }
    size_t widest_text = WIDEST_TEXT;
    while (widest_text > NARROWEST_CUT && line_width(table, widest_text) > screen)
        widest_text--;
    for (size_t i = 0; i < table->column_count; i++)
        table->columns[i].width = cut_width(&table->columns[i], widest_text);
}

/* The keys, and then the columns from `first` to before `end`. */
typedef struct {
    size_t keys;
    size_t first;
    size_t end;
} band;

static band next_band(const cli_table *table, size_t first, size_t screen) {
    band next = {0, first, first + 1};
    size_t width = table->columns[first].width;
    while (next.keys < table->keys && next.keys < first &&
           width + GAP + table->columns[next.keys].width <= screen)
        width += GAP + table->columns[next.keys++].width;
    while (next.end < table->column_count && width + GAP + table->columns[next.end].width <= screen)
        width += GAP + table->columns[next.end++].width;
    return next;
}

static void print_row(const cli_table *table, char *const *cells, band shown) {
    size_t owed = 0; /* spaces wait for the text after them, so that no line ends in any */
    for (size_t n = 0; n < shown.keys + shown.end - shown.first; n++) {
        size_t i = n < shown.keys ? n : shown.first + n - shown.keys;
        const cli_table_place *column = &table->columns[i];
        size_t width = cli_widen(0, cells[i], column->width), spare = column->width - width;
        owed += column->figures ? spare : 0;
        if (*cells[i]) {
            printf("%*s", (int)owed, "");
            cli_put_cell(stdout, cells[i], width);
            owed = 0;
        }
        owed += GAP + (column->figures ? 0 : spare);
    }
    putchar('\n');
}

static void print_bands(cli_table *table) {
    size_t screen = screen_width(), columns = table->column_count, done = 0;
    size_columns(table, screen);
    for (size_t bands = 0; done < columns && bands < MOST_BANDS; bands++) {
        band shown = next_band(table, done, screen);
        printf("%s", bands ? "\n" : "");
        for (size_t at = 0; at + columns <= table->cell_count; at += columns)
            print_row(table, table->cells + at, shown);
        done = shown.end;
    }
    if (done < columns)
        printf("(%s of %s columns shown)\n", kingest_show_count(done).text,
               kingest_show_count(columns).text);
}

int cli_table_print(cli_table *table) {
    bool failed = table->failed;
    if (!failed && table->column_count)
        print_bands(table);
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->cells);
    free(table->columns);
    *table = (cli_table){0};
    return failed ? cli_fail(&(kingest_error){KINGEST_EINTERNAL, "out of memory"}) : 0;
}
