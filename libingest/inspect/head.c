#include <stdio.h>
#include <stdlib.h>

#include "base/env.h"
#include "base/files.h"
#include "inspect/inspector.h"
#include "inspect/stored.h"
#include "inspect/view.h"

#define ROWS_TO_TYPE_BY 100

typedef struct {
    ki_stored_table table;
    ki_row_group group;
    size_t rows; /* to take from the group */
    const char **cells;
} job;

/* One column after the other, so that a wide table needs no more memory than a narrow one. */
static kingest_status read_column(void *shared, ki_hand *hand, size_t number) {
    const job *j = shared;
    size_t column = j->table.picked[number];
    KI_TRY(ki_column_start(&hand->reader, &hand->unpacker, &j->group, column, &hand->err));
    hand->reader.cursor.most_rows = j->rows;
    ki_slice slice;
    for (size_t done = 0; done < j->rows; done += slice.rows) {
        KI_TRY(ki_column_read(&hand->reader, KI_MIN(j->rows - done, KI_SLICE_ROWS), &slice,
                              &hand->err));
        for (size_t i = 0; i < slice.count; i++) {
            const char **row =
                j->cells + (done + ki_slice_place(&slice, i)) * j->table.picked_count;
            row[number] =
                ki_item_cell(&j->table.columns[column], slice.items, ki_slice_item(&slice, i));
            if (!row[number])
                return ki_out_of_memory(&hand->err);
        }
    }
    return KINGEST_OK;
}

static kingest_status fill_grid(job *j, ki_inspector *inspector, size_t rows, kingest_grid *grid,
                                kingest_error *err) {
    for (size_t i = 0; i < j->table.picked_count; i++) {
        const ki_field *field = &j->table.columns[j->table.picked[i]];
        if (!grid || !ki_grid_add_column(grid, field->name, ki_type_name(field->type)))
            return ki_out_of_memory(err);
    }
    for (; rows; rows -= j->rows) {
        KI_TRY(ki_stored_next(&j->table, &j->group, err));
        if (!(j->rows = KI_MIN(j->group.rows, rows)))
            break;
        if (!(j->cells = ki_grid_add_rows(grid, j->rows)))
            return ki_out_of_memory(err);
        size_t columns = j->table.picked_count;
        KI_TRY(ki_inspector_run(inspector, columns, columns * j->group.rows, read_column, j, err));
    }
    return KINGEST_OK;
}

static kingest_status add_tables(ki_inspector *inspector, kingest_strings paths,
                                 kingest_strings columns, size_t rows, kingest_view *view,
                                 kingest_error *err) {
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < paths.count && status == KINGEST_OK; i++) {
        job j = {0};
        status = ki_stored_open(&j.table, paths.items[i], columns, err);
        if (status == KINGEST_OK)
            status = fill_grid(&j, inspector, rows, ki_view_add(view, j.table.name), err);
        ki_row_group_free(&j.group);
        ki_stored_close(&j.table);
    }
    return status;
}

/* Parquet members would be copied whole, so they are skipped. */
static kingest_status ingest_start(const char *source, size_t rows, kingest_options options,
                                   const char *folder, kingest_view *view, kingest_error *err) {
    char limit[24];
    /* More rows give truer types, but under a filter they may lie far apart. */
    bool filtered = options.where.count || options.sample;
    (void)snprintf(limit, sizeof limit, "%zu", filtered ? rows : KI_MAX(rows, ROWS_TO_TYPE_BY));
    const char **skip = calloc(options.skip.count + 1, sizeof *skip);
    if (!skip)
        return ki_out_of_memory(err);
    skip[0] = "*" KI_PART_SUFFIX;
    for (size_t i = 0; i < options.skip.count; i++)
        skip[i + 1] = options.skip.items[i];
    options.skip = (kingest_strings){skip, options.skip.count + 1};
    options.limit = limit;
    options.out = folder;
    kingest_status status =
        kingest_ingest((kingest_strings){&source, 1}, &options, &view->report, err);
    free(skip);
    return status;
}

static kingest_status add_ingested(ki_inspector *inspector, const char *folder, size_t rows,
                                   kingest_view *view, kingest_error *err) {
    kingest_strings paths = {0};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < view->report->table_count && status == KINGEST_OK; i++)
        status = ki_strings_add(&paths, err, "%s/%s", folder, view->report->tables[i].name);
    if (status == KINGEST_OK)
        status = add_tables(inspector, paths, (kingest_strings){0}, rows, view, err);
    ki_strings_free(&paths);
    return status;
}

/* Sets *usable if the view stands, whatever the status. */
static kingest_status add_source(ki_inspector *inspector, const char *source, size_t rows,
                                 kingest_view *view, bool *usable, kingest_error *err) {
    const char *temporary = ki_getenv("TMPDIR");
    char *folder = ki_format("%s/kingest-head-XXXXXX", temporary ? temporary : "/tmp");
    if (!folder)
        return ki_out_of_memory(err);
    kingest_status status = mkdtemp(folder) ? KINGEST_OK : ki_fail_disk(err, "create", folder);
    if (status == KINGEST_OK) {
        status = ingest_start(source, rows, *inspector->options, folder, view, err);
        *usable = view->report && add_ingested(inspector, folder, rows, view, err) == KINGEST_OK;
        status = view->report && !*usable ? err->status : status;
        (void)ki_remove_tree(folder, &(kingest_error){0}); /* what it shows stands all the same */
    }
    free(folder);
    return status;
}

static kingest_status refuse_shaping(const char *path, const kingest_options *options,
                                     kingest_error *err) {
    bool shaped = options->where.count || options->drop.count || options->renames.count ||
                  options->fills.count || options->sample || options->types.count ||
                  options->schema || options->files.count || options->skip.count;
    return shaped ? ki_fail(err, KINGEST_EUSAGE,
                            "%s is ingested already, so head takes only --rows and --columns for "
                            "it. Give the other flags with its source",
                            path)
                  : KINGEST_OK;
}

static kingest_status fill_view(ki_inspector *inspector, const char *source, size_t rows,
                                kingest_strings *tables, kingest_view *view, bool *usable,
                                kingest_error *err) {
    const kingest_options *options = inspector->options;
    if (options->kind == KINGEST_SOURCE_AUTO)
        KI_TRY(ki_find_tables(source, tables, err));
    if (!tables->count)
        return add_source(inspector, source, rows, view, usable, err);
    KI_TRY(refuse_shaping(source, options, err));
    KI_TRY(add_tables(inspector, *tables, options->columns, rows, view, err));
    *usable = true;
    return KINGEST_OK;
}

kingest_status kingest_head(const char *source, size_t rows, const kingest_options *options,
                            kingest_view **view, kingest_error *err) {
    ki_inspector inspector;
    kingest_strings tables = {0};
    bool usable = false;
    kingest_status status = ki_inspector_init(&inspector, options, err);
    *view = calloc(1, sizeof **view);
    if (status == KINGEST_OK)
        status = *view ? fill_view(&inspector, source, rows, &tables, *view, &usable, err)
                       : ki_out_of_memory(err);
    if (!usable) {
        kingest_view_free(*view);
        *view = NULL;
    }
    ki_strings_free(&tables);
    ki_inspector_free(&inspector);
    return status;
}
