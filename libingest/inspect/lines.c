#include "inspect/lines.h"

#include <stdlib.h>

enum { CACHE_LINE = 64, LONGEST_PRINTED = 36 };
#define MOST_ROOM (2 * KI_MIB)

typedef struct ki_line_column {
    ki_column_reader reader;
    ki_printer *print; /* NULL for text */
    ki_quoting quoting;
    /* A dictionary's entries as cells, each with its comma, unless `longest_entry` is 0. */
    ki_buffer cells;
    ki_buffer offsets; /* uint32_t */
    size_t longest_entry;
} column;

void ki_lines_header(const ki_stored_table *table, bool excel, ki_buffer *out) {
    ki_buffer_text(out, excel ? "\xEF\xBB\xBF" : "");
    for (size_t i = 0; i < table->picked_count; i++) {
        ki_append_title(out, table->columns[table->picked[i]].name, excel);
        ki_buffer_byte(out, i + 1 < table->picked_count ? ',' : '\n');
    }
}

KI_INLINE char *put_item(const column *c, ki_items items, size_t item, char *out) {
    out = c->print ? c->print(items.values[item], out)
                   : ki_put_cell(&c->quoting, items.texts[item], out);
    *out = ',';
    return out + 1;
}

/* With the comma. */
static size_t longest_item(const column *c) {
    return 1 + (c->print ? LONGEST_PRINTED : ki_longest_cell(c->reader.cursor.longest));
}

/* Worth its memory only where entries come back often. */
static kingest_status spell_entries(column *c, size_t rows, kingest_error *err) {
    const ki_chunk_cursor *cursor = &c->reader.cursor;
    size_t count = cursor->entry_count, longest = longest_item(c);
    c->longest_entry = c->cells.size = c->offsets.size = 0;
    if (!count || count > rows / 3 || count * longest > UINT32_MAX)
        return KINGEST_OK;
    ki_buffer_add32(&c->offsets, 0);
    for (size_t i = 0; i < count; i++) {
        char *room = ki_buffer_reserve(&c->cells, longest);
        if (!room)
            return ki_out_of_memory(err);
        size_t size = (size_t)(put_item(c, cursor->entries, i, room) - room);
        c->longest_entry = KI_MAX(c->longest_entry, size);
        ki_buffer_add32(&c->offsets, (uint32_t)(c->cells.size += size));
    }
    return ki_buffer_check(&c->offsets, err);
}

kingest_status ki_lines_start(ki_lines *lines, ki_unpacker *unpacker, const ki_row_group *group,
                              kingest_error *err) {
    const ki_stored_table *table = lines->table;
    if (!lines->columns && !(lines->columns = calloc(table->picked_count, sizeof(column))))
        return ki_out_of_memory(err);
    for (size_t i = 0; i < table->picked_count; i++) {
        const ki_field *field = &table->columns[table->picked[i]];
        column *c = &lines->columns[i];
        c->print = ki_field_printer(field);
        /* Excel splits at semicolons in some countries, and one column shows no separator. */
        c->quoting = (ki_quoting){lines->excel, lines->excel || table->picked_count == 1,
                                  ki_span_of(field->name)};
        KI_TRY(ki_column_start(&c->reader, unpacker, group, table->picked[i], err));
        KI_TRY(spell_entries(c, group->rows, err));
    }
    return KINGEST_OK;
}

/* `places` is the slice's, and a constant NULL where it can be. */
KI_INLINE void put_cells(const column *c, const ki_slice *slice, const uint32_t *places,
                         char **restrict ends) {
    const uint32_t *indices = slice->indices, *offsets = (const uint32_t *)c->offsets.data;
    const char *cells = c->cells.data;
    size_t count = slice->count, longest = c->longest_entry, back = places != NULL;
    for (size_t i = 0; i < count; i++) {
        char **end = &ends[places ? places[i] : i], *to = *end - back;
        if (!longest) {
            *end = put_item(c, slice->items, indices ? indices[i] : i, to);
            continue;
        }
        const uint32_t *offset = offsets + indices[i];
        ki_span cell = {cells + offset[0], offset[1] - offset[0]};
        if (longest <= 8)
            ki_store64(to, ki_load64(cell.data));
        else
            ki_copy_text(to, cell);
        *end = to + cell.size;
    }
}

/* Among nulls, every row gets a comma first, and a value then takes its place. */
static void put_slice(const column *c, const ki_slice *slice, char **restrict ends) {
    if (!slice->places) {
        put_cells(c, slice, NULL, ends);
        return;
    }
    for (size_t row = 0, rows = slice->rows; row < rows; row++)
        *ends[row]++ = ',';
    put_cells(c, slice, slice->places, ends);
}

/* How many rows every column has in hand, and how long their lines can be. */
static kingest_status measure(ki_lines *lines, size_t *rows, size_t *longest, kingest_error *err) {
    *rows = KI_LINES_AT_ONCE;
    *longest = KI_SLACK;
    for (column *c = lines->columns; c < lines->columns + lines->table->picked_count; c++) {
        KI_TRY(ki_column_turn_page(&c->reader, err));
        *rows = KI_MIN(*rows, c->reader.cursor.page_rows);
        *longest += c->longest_entry ? c->longest_entry : longest_item(c);
    }
    /* An odd number of cache lines spreads the rows over the whole cache. */
    *longest = ((*longest + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
    *rows = KI_MIN(*rows, KI_MAX(1, MOST_ROOM / *longest));
    return KINGEST_OK;
}

kingest_status ki_lines_more(ki_lines *lines, ki_buffer *out, size_t *rows, kingest_error *err) {
    size_t longest, count = lines->table->picked_count;
    KI_TRY(measure(lines, rows, &longest, err));
    char **ends = lines->ends, *places = ki_buffer_reserve(&lines->places, *rows * longest);
    char *to = ki_buffer_reserve(out, *rows * longest);
    if (!places || !to)
        return ki_out_of_memory(err);
    for (size_t row = 0; row < *rows; row++)
        ends[row] = places + row * longest;
    for (column *c = lines->columns; c < lines->columns + count; c++) {
        ki_slice slice;
        KI_TRY(ki_column_read(&c->reader, *rows, &slice, err));
        put_slice(c, &slice, ends);
    }
    for (size_t row = 0; row < *rows; row++) {
        ki_span line = {places + row * longest, (size_t)(ends[row] - places) - row * longest};
        if (line.size == count) /* readers drop lines that are blank, or commas alone */
            to = mempcpy(to, "\"\"", 2);
        to = ki_copy_text(to, line);
        to[-1] = '\n';
    }
    out->size = (size_t)(to - out->data);
    return KINGEST_OK;
}

void ki_lines_free(ki_lines *lines) {
    for (column *c = lines->columns; c && c < lines->columns + lines->table->picked_count; c++) {
        ki_chunk_cursor_free(&c->reader.cursor);
        ki_buffer_free(&c->cells);
        ki_buffer_free(&c->offsets);
    }
    free(lines->columns);
    ki_buffer_free(&lines->places);
}
