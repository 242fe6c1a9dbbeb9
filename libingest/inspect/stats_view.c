/* The figures of the first groups, as a grid. */
#include <stdlib.h>

#include "inspect/stats.h"
#include "inspect/view.h"

/* What returns false has run out of memory. */

static bool add_columns(const ki_stats *s, kingest_grid *grid) {
    bool added = true;
    for (size_t i = 0; i < s->grouping.key_count && added; i++) {
        const ki_field *field = s->grouping.keys[i].field;
        added = ki_grid_add_column(grid, field->name, ki_type_name(field->type));
    }
    added = added && ki_grid_add_column(grid, "column", ki_type_name(KI_STRING));
    for (ki_figure figure = 0; figure < KI_FIGURES && added; figure++)
        added = ki_grid_add_column(grid, ki_figure_names[figure],
                                   figure <= KI_FIGURE_NULLS ? ki_type_name(KI_INT64) : NULL);
    return added;
}

static bool fill_keys(const ki_stats *s, const ki_key_values *keys, const char **cells) {
    for (size_t i = 0; i < s->grouping.key_count; i++)
        if (keys[i].known[0] &&
            !(cells[i] = ki_item_cell(s->grouping.keys[i].field, (ki_items){keys[i].values}, 0)))
            return false;
    return true;
}

static bool fill_figures(const ki_stats *s, size_t place, const ki_tally *tally,
                         const char **cells) {
    if (!(*cells++ = strdup(tally->field->name)))
        return false;
    for (ki_figure figure = 0; figure < KI_FIGURES; figure++) {
        char text[KI_LONGEST_VALUE], *end = text;
        if (ki_tally_has(tally, figure))
            end = ki_tally_print(tally, ki_stats_slot(s, place), ki_stats_rows(s, place), figure,
                                 text);
        if (end > text && !(cells[figure] = strndup(text, (size_t)(end - text))))
            return false;
    }
    return true;
}

static bool add_window(const ki_stats *s, kingest_grid *grid) {
    const char **cells = ki_grid_add_rows(grid, (s->end - s->first) * s->tally_count);
    ki_key_values *keys = calloc(s->grouping.key_count + 1, sizeof *keys);
    bool added = cells && keys;
    for (size_t place = s->first; added && place < s->end; place++) {
        ki_grouping_values(&s->grouping, &s->order[place], 1, keys);
        for (size_t i = 0; added && i < s->tally_count; i++, cells += grid->column_count)
            added = fill_keys(s, keys, cells) &&
                    fill_figures(s, place, &s->tallies[i], cells + s->grouping.key_count);
    }
    free(keys);
    return added;
}

static kingest_status fill_view(ki_stats *s, size_t groups, kingest_view *view,
                                kingest_error *err) {
    kingest_grid *grid = view ? ki_view_add(view, s->table.name) : NULL;
    if (!grid || !add_columns(s, grid))
        return ki_out_of_memory(err);
    view->groups = s->group_count;
    for (size_t last = KI_MIN(groups, s->group_count); s->end < last;) {
        KI_TRY(ki_stats_next_window(s, last, err));
        if (!add_window(s, grid))
            return ki_out_of_memory(err);
    }
    return KINGEST_OK;
}

kingest_status kingest_stats(const char *table, kingest_strings by, size_t groups,
                             const kingest_options *options, kingest_view **view,
                             kingest_error *err) {
    ki_stats stats;
    *view = calloc(1, sizeof **view);
    kingest_status status = ki_stats_open(&stats, table, by, options, err);
    if (status == KINGEST_OK)
        status = fill_view(&stats, groups, *view, err);
    if (status != KINGEST_OK) {
        kingest_view_free(*view);
        *view = NULL;
    }
    ki_stats_close(&stats);
    return status;
}
