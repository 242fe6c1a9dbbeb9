#include "csv/block.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/utf8.h"

/* A cell as one word has its start in the low half and its size in the high one. */
#define ONE_SHORTER (0 - ((uint64_t)1 << 32))
#define ONE_LATER (1 + ONE_SHORTER)

/* What ki_record_field() does, with a loop for each case. `lead` is the rest of a delimiter. */
KI_INLINE void gather(const ki_block *block, size_t column, bool lead, bool strip_cr,
                      bool strip_quotes, ki_cell *restrict cells) {
    const uint32_t *marks = (const uint32_t *)block->marks.data + column;
    const uint32_t *rows = (const uint32_t *)block->rows.data;
    const char *text = block->text.data;
    const ki_dialect dialect = block->layout->dialect;
    const size_t count = ki_block_rows(block);
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++) {
        uint64_t pair = ki_load64(marks + rows[row]), cell = pair - ((pair + 1) << 32);
        while (strip_cr && (cell >> 32) && text[(uint32_t)cell + (cell >> 32) - 1] == '\r')
            cell += ONE_SHORTER;
        if (lead)
            cell += ki_record_lead(&dialect, text + (uint32_t)cell) * (cell >> 32 != 0) * ONE_LATER;
        if (strip_quotes)
            cell += (uint64_t)((text[(uint32_t)cell] == dialect.quote) & (cell >> 32 != 0)) *
                    (ONE_LATER + ONE_SHORTER);
        ki_store64(&cells[row], cell);
    }
}

static void unescape(ki_block *block, ki_cells cells) {
    const ki_dialect *dialect = &block->layout->dialect;
    uint32_t spare = (uint32_t)block->text.size;
    for (ki_cell *cell = cells.cells; cell < cells.cells + cells.count; cell++)
        if (dialect->escape || cells.text[cell->start] == dialect->quote)
            *cell = ki_record_unquote(dialect, block->text.data, *cell, &spare);
}

ki_cells ki_block_column(ki_block *block, size_t column, ki_cell *room) {
    const ki_dialect *dialect = &block->layout->dialect;
    ki_cells cells = {block->text.data, room, ki_block_rows(block)};
    bool last = block->returns && column + 1 == block->layout->names.count;
    bool quotes = block->quotes && !block->escapes;
    if (column && (dialect->skip_space || dialect->delimiter_size > 1))
        gather(block, column, true, last, quotes, room);
    else if (last)
        gather(block, column, false, true, quotes, room);
    else if (quotes)
        gather(block, column, false, false, true, room);
    else
        gather(block, column, false, false, false, room);
    if (block->escapes)
        unescape(block, cells);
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

/* Where the next line starts. The first `whole` of the row's fields are surely there: padding and
 * trailing separators put the line end off the last column's mark. */
static size_t end_of_row(const ki_block *block, const uint32_t *marks, size_t whole) {
    const ki_layout *layout = block->layout;
    while (whole < layout->names.count &&
           block->text.data[marks[whole] - 1] == layout->dialect.delimiter[0])
        whole++;
    const char *end = rawmemchr(block->text.data + marks[whole] - 1, layout->dialect.newline);
    return (size_t)(end + 1 - block->text.data);
}

kingest_status ki_block_reject(ki_block *block, const uint32_t *verdicts, kingest_error *err) {
    uint32_t *rows = (uint32_t *)block->rows.data;
    size_t kept = 0, bad_before = ki_block_bad_rows(block);
    for (size_t row = 0, count = ki_block_rows(block); row < count; row++) {
        uint32_t verdict = verdicts[row];
        if (KI_UNLIKELY(verdict && verdict != KI_FILTERED)) {
            const uint32_t *marks = (const uint32_t *)block->marks.data + rows[row];
            ki_bad_row bad = ki_bad_row_at(block, marks[0], end_of_row(block, marks, verdict),
                                           KI_MISFIT, verdict - 1);
            ki_buffer_append(&block->bad_rows, &bad, sizeof bad);
        }
        rows[kept] = rows[row];
        kept += !verdict;
    }
    block->rows.size = kept * sizeof *rows;
    KI_TRY(ki_buffer_check(&block->bad_rows, err));
    if (ki_block_bad_rows(block) > bad_before)
        qsort(block->bad_rows.data, ki_block_bad_rows(block), sizeof(ki_bad_row), by_start);
    return KINGEST_OK;
}

void ki_block_cut(ki_block *block, size_t count) {
    const uint32_t *rows = (const uint32_t *)block->rows.data;
    block->rows.size = count * sizeof *rows;
    while (count && rows[count - 1] == KI_EMPTY_ROW)
        count--;
    size_t end =
        count ? end_of_row(block, (const uint32_t *)block->marks.data + rows[count - 1], 1) : 0;
    const ki_bad_row *bad = (const ki_bad_row *)block->bad_rows.data;
    while (block->bad_rows.size && bad[ki_block_bad_rows(block) - 1].start >= end)
        block->bad_rows.size -= sizeof *bad;
    const uint32_t *repeats = (const uint32_t *)block->repeats.data;
    while (block->repeats.size && repeats[ki_block_repeats(block) - 1] >= end)
        block->repeats.size -= sizeof *repeats;
    block->text.size = end;
}

size_t ki_block_bare_rows(const ki_block *block) {
    size_t count = 0;
    for (size_t row = 0; block->has_bare_rows && row < ki_block_rows(block); row++)
        count += ((const uint32_t *)block->rows.data)[row] == KI_EMPTY_ROW;
    return count;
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
    ki_buffer_free(&block->repeats);
    ki_buffer_free(&block->line_ends);
}
