/* A table on standard output that fits the terminal. Long text is cut and figures never are;
 * columns that still do not fit go on in further bands below. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t width;
    bool figures;
} cli_table_place;

/* Zero is an empty table. Add all columns, then the cells row by row. */
typedef struct {
    size_t keys; /* how many of the first columns every band repeats */
    cli_table_place *columns;
    size_t column_count;
    char **cells; /* the titles first */
    size_t cell_count;
    bool failed;
} cli_table;

/* Whether a type, as the library names it, is one of text. NULL is not. */
bool cli_is_text(const char *type);

/* `figures` stand at the right. */
void cli_table_column(cli_table *table, const char *title, bool figures);
/* Takes a copy. NULL is an empty cell. */
void cli_table_cell(cli_table *table, const char *text);
__attribute__((format(printf, 2, 3))) void cli_table_printf(cli_table *table, const char *format,
                                                            ...);
/* Prints and frees the table, and returns the exit code. */
int cli_table_print(cli_table *table);
