/* A row group as lines of CSV. Each line gets a place of its own, where its cells are written one
 * column at a time. */
#pragma once

#include "inspect/cell.h"
#include "inspect/stored.h"

#define KI_LINES_AT_ONCE 256

/* One for each thread. Start from {table, excel}. */
typedef struct {
    const ki_stored_table *table;
    bool excel;
    struct ki_line_column *columns;
    ki_buffer places;
    char *ends[KI_LINES_AT_ONCE]; /* of the lines so far */
} ki_lines;

void ki_lines_header(const ki_stored_table *table, bool excel, ki_buffer *out);
kingest_status ki_lines_start(ki_lines *lines, ki_unpacker *unpacker, const ki_row_group *group,
                              kingest_error *err);
/* Appends some of the lines that are left, and says how many. */
kingest_status ki_lines_more(ki_lines *lines, ki_buffer *out, size_t *rows, kingest_error *err);
void ki_lines_free(ki_lines *lines);
