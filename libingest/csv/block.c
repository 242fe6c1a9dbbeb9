#include "csv/block.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/utf8.h"

/* The usual dialects, with a loop for each case. */
KI_INLINE void gather(const ki_block *block, size_t column, bool strip_cr, bool strip_quotes,
                      ki_cell *restrict cells) {
    const uint32_t *marks = (const uint32_t *)block->marks.data + column;
    const uint32_t *rows = (const uint32_t *)block->rows.data;
    const char *text = block->text.data, quote = block->layout->dialect.quote;
    for (size_t row = 0, count = ki_block_rows(block); row < count; row++) {
        uint64_t pair = ki_load64(marks + rows[row]);
        uint32_t start = (uint32_t)pair;
        /* Subtracting in place leaves the start in the low half and the size in the high one. */
        uint64_t cell = pair - ((pair + 1) << 32);
        while (strip_cr && (cell >> 32) && text[start + (cell >> 32) - 1] == '\r')
            cell -= (uint64_t)1 << 32;
        if (strip_quotes)
            cell +=
                (uint64_t)((text[start] == quote) & (cell >> 32 != 0)) * (1 - ((uint64_t)2 << 32));
        ki_store64(&cells[row], cell);
    }
}

ki_cells ki_block_column(ki_block *block, size_t column, ki_cell *room) {
    const ki_dialect *dialect = &block->layout->dialect;
    ki_cells cells = {block->text.data, room, ki_block_rows(block)};
    bool last = column + 1 == block->layout->names.count;
    if (block->escapes || dialect->skip_space || dialect->delimiter_size > 1) {
        const uint32_t *marks = (const uint32_t *)block->marks.data;
        const uint32_t *rows = (const uint32_t *)block->rows.data;
        uint32_t spare = (uint32_t)block->text.size;
        for (size_t row = 0; row < cells.count; row++) {
            ki_cell field = ki_record_field(dialect, cells.text, marks + rows[row], column, last);
            bool plain = !dialect->escape && cells.text[field.start] != dialect->quote;
            room[row] = plain ? field : ki_record_unquote(dialect, block->text.data, field, &spare);
        }
    } else if (last) {
        gather(block, column, true, block->quotes, room);
    } else if (block->quotes) {
        gather(block, column, false, true, room);
    } else {
        gather(block, column, false, false, room);
    }
    return cells;
}

ki_bad_row ki_bad_row_at(const ki_block *block, size_t start, size_t next, ki_fault fault,
                         size_t detail) {
    size_t size = ki_line_at(block->text.data, start, next).size;
    return (ki_bad_row){(uint32_t)start, (uint32_t)size, fault, (uint32_t)detail};
}

static int by_start(const void *a, const void *b) {
    uint32_t left = ((const ki_bad_row *)a)->start, right = ((const ki_bad_row *)b)->start;
    return (left > right) - (left < right);
}

kingest_status ki_block_reject(ki_block *block, const uint32_t *misfits, kingest_error *err) {
    uint32_t *rows = (uint32_t *)block->rows.data;
    size_t kept = 0;
    for (size_t row = 0; row < ki_block_rows(block); row++) {
        if (!misfits[row]) {
            rows[kept++] = rows[row];
            continue;
        }
        /* Padding and trailing separators put the line end off the last column's mark. */
        const uint32_t *marks = (const uint32_t *)block->marks.data + rows[row];
        size_t column = misfits[row], columns = block->layout->names.count;
        while (column < columns &&
               block->text.data[marks[column] - 1] == block->layout->dialect.delimiter[0])
            column++;
        const char *end =
            rawmemchr(block->text.data + marks[column] - 1, block->layout->dialect.newline);
        ki_bad_row bad = ki_bad_row_at(block, marks[0], (size_t)(end + 1 - block->text.data),
                                       KI_MISFIT, misfits[row] - 1);
        ki_buffer_append(&block->bad_rows, &bad, sizeof bad);
    }
    block->rows.size = kept * sizeof *rows;
    KI_TRY(ki_buffer_check(&block->bad_rows, err));
    qsort(block->bad_rows.data, ki_block_bad_rows(block), sizeof(ki_bad_row), by_start);
    return KINGEST_OK;
}

uint64_t ki_block_line_of_row(const ki_block *block, size_t row) {
    uint32_t start =
        ((const uint32_t *)block->marks.data)[((const uint32_t *)block->rows.data)[row]];
    return block->first_line +
           ki_count_byte(block->text.data, start, block->layout->dialect.newline);
}

void ki_describe_fault(const ki_layout *layout, const ki_bad_row *row, ki_buffer *out) {
    if (row->fault == KI_WRONG_WIDTH)
        ki_buffer_printf(out, "%" PRIu32 " field%s, expected %zu", row->detail,
                         row->detail == 1 ? "" : "s", layout->names.count);
    else if (row->fault == KI_TEXT_AFTER_QUOTE)
        ki_buffer_text(out, "text after a closing quote");
    else if (row->fault == KI_QUOTE_NEVER_CLOSED)
        ki_buffer_text(out, "a quote that is never closed");
}

kingest_status ki_check_utf8(ki_span text, char newline, uint64_t first_line, const char *path,
                             kingest_error *err) {
    size_t valid = ki_utf8_valid_length(text.data, text.size);
    if (valid == text.size)
        return KINGEST_OK;
    uint8_t byte = (uint8_t)text.data[valid];
    const char *example = first_line == 1 && valid == 0 && byte >= 0xFE ? "utf-16" : "windows-1252";
    ki_buffer flag = {0};
    ki_append_scoped_flag(&flag, "--encoding", path, example);
    ki_error_set(err, KINGEST_EDATA,
                 "%s: line %" PRIu64 " is not UTF-8 (byte 0x%02X). Name the encoding, such as: %s",
                 path, first_line + ki_count_byte(text.data, valid, newline), byte,
                 ki_buffer_string(&flag));
    ki_buffer_free(&flag);
    return KINGEST_EDATA;
}

void ki_block_free(ki_block *block) {
    ki_buffer_free(&block->text);
    ki_buffer_free(&block->marks);
    ki_buffer_free(&block->rows);
    ki_buffer_free(&block->bad_rows);
}
