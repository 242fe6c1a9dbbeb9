#include "inspect/view.h"

#include <stdlib.h>

#include "inspect/cell.h"

kingest_grid *ki_view_add(kingest_view *view, const char *name) {
    kingest_grid *grid = KI_ADD(view->tables, view->table_count);
    return grid && (grid->name = strdup(name)) ? grid : NULL;
}

bool ki_grid_add_column(kingest_grid *grid, const char *name, const char *type) {
    kingest_heading *heading = KI_ADD(grid->columns, grid->column_count);
    if (heading)
        *heading = (kingest_heading){strdup(name), type};
    return heading && heading->name;
}

const char **ki_grid_add_rows(kingest_grid *grid, size_t count) {
    size_t row_size = grid->column_count * sizeof *grid->cells;
    const char **cells = reallocarray(grid->cells, grid->row_count + count + 1, row_size);
    if (!cells)
        return NULL;
    grid->cells = cells;
    cells += grid->row_count * grid->column_count;
    grid->row_count += count;
    return memset(cells, 0, count * row_size);
}

/* A NUL would end the string, and becomes the picture that Unicode has for it. */
static char *text_cell(ki_span text) {
    ki_buffer cell = {0};
    const char *at = text.data, *end = at + text.size;
    for (const char *nul; (nul = memchr(at, 0, (size_t)(end - at))); at = nul + 1)
        ki_buffer_printf(&cell, "%s\xE2\x90\x80", at);
    ki_buffer_append(&cell, at, (size_t)(end - at));
    return ki_buffer_take(&cell);
}

char *ki_item_cell(const ki_field *field, ki_items items, size_t item) {
    if (ki_type_is_text(field->type))
        return text_cell(items.texts[item]);
    char text[KI_LONGEST_VALUE];
    char *end = ki_field_printer(field)(items.values[item], text);
    return strndup(text, (size_t)(end - text));
}

void kingest_view_free(kingest_view *view) {
    if (!view)
        return;
    for (size_t t = 0; t < view->table_count; t++) {
        kingest_grid *grid = &view->tables[t];
        for (size_t i = 0; i < grid->row_count * grid->column_count; i++)
            free((char *)grid->cells[i]);
        for (size_t i = 0; i < grid->column_count; i++)
            free((char *)grid->columns[i].name);
        free(grid->cells);
        free(grid->columns);
        free((char *)grid->name);
    }
    kingest_report_free(view->report);
    free(view->tables);
    free(view);
}
