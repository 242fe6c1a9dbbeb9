#include "support/scans.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "support/check.h"
#include "support/memory.h"

static void describe_block(ki_block *block, ki_buffer *rows, ki_buffer *bad_rows) {
    ki_buffer room = {0};
    size_t count = ki_block_rows(block);
    assert_non_null(ki_buffer_reserve(&room, count * sizeof(ki_cell)));
    for (size_t column = 0; column < block->layout->names.count; column++) {
        ki_cells cells = ki_block_column(block, column, (ki_cell *)room.data);
        for (size_t row = 0; row < count; row++)
            ki_append_quoted(&rows[column], ki_cell_text(&cells, row));
    }
    for (size_t i = 0; i < ki_block_bad_rows(block); i++) {
        const ki_bad_row *row = (const ki_bad_row *)block->bad_rows.data + i;
        size_t lines = ki_count_byte(block->text.data, row->start, block->layout->dialect.newline);
        ki_buffer_printf(bad_rows, "[%zu:", (size_t)block->first_line + lines);
        ki_describe_fault(block->layout, row, bad_rows);
        ki_append_quoted(bad_rows, (ki_span){block->text.data + row->start, row->size});
    }
    ki_buffer_free(&room);
}

char *describe_scan(ki_span text, const ki_layout *layout, ki_kernel kernel, bool pad,
                    size_t block_size) {
    kingest_error err = {0};
    ki_csv_reader reader = {.source = memory_source(text.data, text.size, 7),
                            .layout = layout,
                            .path = "test",
                            .kernel = kernel,
                            .pad = pad,
                            .defers = true,
                            .first_rows = 1000};
    ki_block block = {0};
    size_t columns = layout->names.count, repeats = 0;
    ki_buffer *parts = calloc(columns + 1, sizeof *parts), all = {0};
    assert_non_null(parts);
    while (!reader.ended && ki_csv_next(&reader, block_size, &block, &err) == KINGEST_OK) {
        assert_ok(ki_csv_split_late(&reader, &block, &err));
        describe_block(&block, parts, &parts[columns]);
        repeats += ki_block_repeats(&block);
    }
    for (size_t i = 0; i <= columns; i++) {
        ki_buffer_printf(&all, "%s|", ki_buffer_string(&parts[i]));
        ki_buffer_free(&parts[i]);
    }
    ki_buffer_printf(&all, "%zu", repeats);
    if (reader.quotes_are_text || err.status != KINGEST_OK) {
        all.size = 0;
        ki_buffer_text(&all, "refused");
    }
    free(parts);
    ki_source_free(reader.source);
    ki_csv_reader_free(&reader);
    ki_block_free(&block);
    return ki_buffer_take(&all);
}

ki_dialect some_dialect(unsigned bits) {
    static const char *const delimiters[] = {",", ",", ",", "\t", ",,", ",;,", ",;,;,;,;,;,;,;,",
                                             ","};
    const char *delimiter = delimiters[bits & 7];
    ki_dialect dialect = {.delimiter_size = strlen(delimiter),
                          .skip_space = (bits & 7) == 7,
                          .quote_on_trial = *delimiter == '\t'};
    memcpy(dialect.delimiter, delimiter, dialect.delimiter_size);
    dialect.escape = bits & 8 ? '\\' : 0;
    dialect.quote = (bits >> 4 & 3) || dialect.quote_on_trial ? '"' : 0;
    dialect.newline = bits >> 6 & 3 ? '\n' : '\r';
    return dialect;
}

ki_kernel best_kernel(void) {
    kingest_error err;
    ki_kernel kernel;
    assert_ok(ki_kernel_pick(NULL, &kernel, &err));
    return kernel;
}
