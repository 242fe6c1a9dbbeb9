#include "csv/reader.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "csv/scan.h"
#include "csv/split.h"

/* They may all be bad, and a late split cannot stop when their reasons grow too large. */
#define MOST_UNSPLIT_RECORDS (16 * KI_KIB)

/* For the text, as much again to unescape, and cells made from nothing, which point past it. */
static kingest_status make_room(const ki_csv_reader *reader, ki_buffer *text, size_t size,
                                kingest_error *err) {
    size_t room = 2 * (size + 1) + reader->layout->names.count;
    return ki_buffer_reserve(text, room - text->size) ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status fill(ki_csv_reader *reader, ki_buffer *text, size_t size, bool *last,
                           kingest_error *err) {
    KI_TRY(make_room(reader, text, size, err));
    char *to = text->data + text->size;
    size_t waiting = reader->backlog.size - reader->backlog_start;
    size_t got = KI_MIN(waiting, size - text->size);
    if (got)
        memcpy(to, reader->backlog.data + reader->backlog_start, got);
    reader->backlog_start += got;
    text->size += got;
    *last = got == waiting;
    if (text->size < size && !reader->source_ended) {
        KI_TRY(ki_source_fill(reader->source, to + got, size - text->size, &got, err));
        text->size += got;
        reader->source_ended = text->size < size;
    }
    *last &= reader->source_ended;
    if (*last)
        ki_end_last_line(text, reader->layout->dialect.newline);
    memset(text->data + text->size, 0, KI_SCAN_PADDING);
    return KINGEST_OK;
}

/* Keeps the first `used` bytes of the text, and leaves the rest for the next block. */
static kingest_status give_back(ki_csv_reader *reader, ki_buffer *text, size_t used,
                                kingest_error *err) {
    ki_buffer *backlog = &reader->backlog;
    size_t rest = text->size - used;
    if (reader->backlog_start < backlog->size) { /* all of the block came from there */
        reader->backlog_start -= rest;
    } else if (rest > 4 * KI_MIB && rest > used) { /* after a search for a closing quote */
        ki_buffer_free(backlog);
        *backlog = *text;
        reader->backlog_start = used;
        *text = (ki_buffer){0};
        KI_TRY(make_room(reader, text, used, err));
        ki_buffer_append(text, backlog->data, used);
    } else {
        if (backlog->capacity > 4 * KI_MIB)
            ki_buffer_free(backlog);
        backlog->size = reader->backlog_start = 0;
        ki_buffer_append(backlog, text->data + used, rest);
    }
    text->size = used;
    return ki_buffer_check(backlog, err);
}

static kingest_status start_block(ki_csv_reader *reader, ki_block *block, kingest_error *err) {
    *block = (ki_block){reader->layout,   block->text,
                        block->marks,     block->rows,
                        block->bad_rows,  block->repeats,
                        block->line_ends, .first_line = reader->layout->data_line + reader->lines};
    block->text.size = block->marks.size = block->rows.size = block->bad_rows.size =
        block->repeats.size = 0;
    size_t count = reader->layout->names.count + 1;
    uint32_t *empty_row = (uint32_t *)ki_buffer_reserve(&block->marks, count * sizeof *empty_row);
    if (!empty_row)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < count; i++)
        empty_row[i] = (uint32_t)i;
    block->marks.size = count * sizeof *empty_row;
    return KINGEST_OK;
}

static kingest_status check_dialect(ki_csv_reader *reader, kingest_error *err) {
    size_t judged = KI_MIN(reader->first_rows, KI_ROWS_THAT_PROVE_A_DIALECT);
    if ((judged < KI_ROWS_THAT_PROVE_A_DIALECT && !reader->ended) ||
        reader->first_bad_rows * 2 <= judged)
        return KINGEST_OK;
    return ki_fail_member(
        err, reader->path,
        "--delimiter, --quote, --escape, --skip-lines or --names sets the dialect, and --bad-rows "
        "pad fills short rows",
        "%zu of the first %zu rows are bad (%s), so the dialect is probably wrong",
        reader->first_bad_rows, judged, ki_buffer_string(&reader->first_fault));
}

static kingest_status check_memory(const ki_block *block, kingest_error *err) {
    bool failed = block->marks.failed || block->rows.failed || block->bad_rows.failed ||
                  block->repeats.failed || block->line_ends.failed;
    return failed ? ki_out_of_memory(err) : KINGEST_OK;
}

/* Whether the last of these whole records has more than separators and blanks. */
static bool ends_in_data(const ki_dialect *dialect, const char *text, size_t size) {
    for (size_t at = size - 1; at-- && text[at] != dialect->newline;)
        if (!ki_is_space(text[at]) && text[at] != '\r' &&
            !memchr(dialect->delimiter, text[at], dialect->delimiter_size))
            return true;
    return false;
}

/* The records whose splitting neither needs nor changes the reader's state: most of the text's, or
 * none. */
static ki_skim find_independent(const ki_csv_reader *reader, const ki_buffer *text) {
    const ki_dialect *dialect = &reader->layout->dialect;
    const ki_record_parser *parser = &reader->parser;
    if (!reader->defers || reader->kernel == KI_KERNEL_SCALAR || reader->pad || parser->last ||
        parser->offset < parser->broken_until || reader->waiting_bare_rows ||
        reader->first_rows < KI_ROWS_THAT_PROVE_A_DIALECT)
        return (ki_skim){0};
    ki_skim skim = ki_skim_records(reader->kernel, dialect, (ki_span){text->data, text->size});
    bool independent = skim.size > text->size / 2 && skim.records <= MOST_UNSPLIT_RECORDS &&
                       !(dialect->quote_on_trial && skim.lines > skim.records) &&
                       ends_in_data(dialect, text->data, skim.size);
    return independent ? skim : (ki_skim){0};
}

/* Reads on if the first record is longer than the text. Sets the size and lines of `used`.
 */
static kingest_status split_now(ki_csv_reader *reader, size_t usual, ki_block *block, ki_skim *used,
                                kingest_error *err) {
    ki_split split;
    for (size_t size = usual;;) {
        split = ki_csv_split(reader, block, usual);
        KI_TRY(check_memory(block, err));
        if (split.used || split.full || reader->parser.last)
            break;
        if (size > KI_LONGEST_RECORD)
            return ki_fail(err, KINGEST_EDATA, "%s: line %" PRIu64 " is over the limit of 64 MiB",
                           reader->path, block->first_line);
        size = KI_MIN(2 * size, KI_LONGEST_RECORD + 1);
        KI_TRY(fill(reader, &block->text, size, &reader->parser.last, err));
    }
    reader->ended =
        (reader->parser.last && split.used == block->text.size) || reader->quotes_are_text;
    used->size = split.used;
    used->lines = block->quotes || block->escapes
                      ? ki_count_byte(block->text.data, split.used, reader->layout->dialect.newline)
                      : split.records;
    return KINGEST_OK;
}

kingest_status ki_csv_next(ki_csv_reader *reader, size_t size, ki_block *block,
                           kingest_error *err) {
    KI_TRY(start_block(reader, block, err));
    KI_TRY(fill(reader, &block->text, size, &reader->parser.last, err));
    ki_skim used = find_independent(reader, &block->text);
    block->unsplit = used.records;
    if (!block->unsplit)
        KI_TRY(split_now(reader, size, block, &used, err));
    KI_TRY(give_back(reader, &block->text, used.size, err));
    reader->parser.offset += used.size;
    reader->lines += used.lines;
    return reader->quotes_are_text ? KINGEST_OK : check_dialect(reader, err);
}

kingest_status ki_csv_split_late(const ki_csv_reader *reader, ki_block *block, kingest_error *err) {
    if (!block->unsplit)
        return KINGEST_OK;
    ki_csv_reader alone = {.layout = block->layout,
                           .kernel = reader->kernel,
                           .first_rows = KI_ROWS_THAT_PROVE_A_DIALECT};
    memset(block->text.data + block->text.size, 0, KI_SCAN_PADDING);
    (void)ki_csv_split(&alone, block, SIZE_MAX / 2);
    block->unsplit = 0;
    return check_memory(block, err);
}

void ki_csv_reader_free(ki_csv_reader *reader) {
    ki_buffer_free(&reader->backlog);
    ki_buffer_free(&reader->first_fault);
}
