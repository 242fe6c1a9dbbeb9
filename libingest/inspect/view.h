/* Building a kingest_view. What returns false or NULL has run out of memory. */
#pragma once

#include "kingest/inspect.h"
#include "parquet/cursor.h"
#include "parquet/footer.h"

kingest_grid *ki_view_add(kingest_view *view, const char *name);
/* All columns come before the first row. `type` is not copied. */
bool ki_grid_add_column(kingest_grid *grid, const char *name, const char *type);
/* Adds rows of nulls, and returns their cells, which take strings from malloc(). */
const char **ki_grid_add_rows(kingest_grid *grid, size_t count);

/* A string for a cell. */
char *ki_item_cell(const ki_field *field, ki_items items, size_t item);
