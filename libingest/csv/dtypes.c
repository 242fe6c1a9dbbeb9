#include "csv/dtypes.h"

#include <stdlib.h>

#include "csv/sample.h"

static kingest_status read_rows(ki_schema *schema, ki_sample *sample, const char *path,
                                kingest_error *err) {
    KI_TRY(ki_schema_add_table(schema, NULL, NULL, err));
    for (size_t row = 0; row < sample->count; row++) {
        ki_type type;
        size_t filled = sample->records[row].filled;
        if (!filled ||
            (row == 0 && filled == 2 && !ki_type_parse(ki_sample_cell(sample, 0, 1), &type)))
            continue; /* blank, or the header */
        if (filled != 2)
            return ki_fail(err, KINGEST_EUSAGE,
                           "%s is neither a schema.json nor a CSV of "
                           "column,dtype: see its row %zu",
                           path, row + 1);
        ki_span cell = ki_sample_cell(sample, row, 0);
        char *name = strndup(cell.data, cell.size);
        if (!name)
            return ki_out_of_memory(err);
        kingest_status status =
            ki_schema_add_column(schema, name, ki_sample_cell(sample, row, 1), true, path, err);
        free(name);
        KI_TRY(status);
    }
    return schema->columns->root ? KINGEST_OK
                                 : ki_fail(err, KINGEST_EUSAGE, "%s names no column", path);
}

kingest_status ki_dtypes_parse(ki_schema *schema, const char *text, const char *path,
                               kingest_error *err) {
    const char *separator = strpbrk(text, ",;\t");
    ki_dialect dialect = {.delimiter = {separator ? *separator : ','},
                          .delimiter_size = 1,
                          .quote = '"',
                          .newline = strchr(text, '\n') ? '\n' : '\r'};
    ki_sample sample = {0};
    kingest_status status = ki_sample_split(&sample, &dialect, ki_span_of(text), true, err);
    if (status == KINGEST_OK)
        status = read_rows(schema, &sample, path, err);
    ki_sample_free(&sample);
    return status;
}
