/* The reference parser: one record, byte by byte. It takes over wherever the scanner stops.
 *
 * Both find "marks": the offset just past the first byte of each separator, and just past the line
 * end. With the record's start before them, field i runs from marks[i] to marks[i + 1] - 1. */
#pragma once

#include "column/vector.h"
#include "csv/dialect.h"

typedef enum {
    KI_RECORD_WHOLE,
    KI_RECORD_CUT,          /* the text ends before the record does */
    KI_RECORD_BROKEN,       /* there is text after a closing quote */
    KI_RECORD_NEVER_CLOSED, /* at the end of the file, or at the limit of a record */
} ki_record_end;

/* Start from {dialect}; `text`, `size`, `offset` and `last` follow the part of the file in hand. */
typedef struct {
    const ki_dialect *dialect;
    const char *text;
    size_t size;
    uint64_t offset; /* of `text` in the file */
    bool last;       /* no text follows */
    /* A record with broken quoting was within quotes at each of its line ends, so any other that
     * still is at one of them fails in the same way. Knowing that keeps the time linear. */
    uint64_t broken_until;
    ki_record_end broken_how;
} ki_record_parser;

/* Appends the marks (uint32_t) of the record at `start`, the start included, if it is whole. Unless
 * it is cut, *next is where to go on: after the record, or after its first line if it is broken. */
ki_record_end ki_record_parse(ki_record_parser *parser, size_t start, ki_buffer *marks,
                              size_t *next);

/* The text from `start` to the line end that `next` follows, without that end and its CRs. */
static inline ki_span ki_line_at(const char *text, size_t start, size_t next) {
    ki_span line = {text + start, next - 1 - start};
    while (line.size && line.data[line.size - 1] == '\r')
        line.size--;
    return line;
}

/* How many bytes of a field that is neither empty nor the first belong to the delimiter before it.
 */
static inline uint64_t ki_record_lead(const ki_dialect *dialect, const char *field) {
    return dialect->delimiter_size - 1 + (dialect->skip_space & (*field == ' '));
}

/* Field `index` without the rest of its delimiter, the line's CRs or the space after a comma. */
static inline ki_cell ki_record_field(const ki_dialect *dialect, const char *text,
                                      const uint32_t *marks, size_t index, bool last) {
    ki_cell cell = {marks[index], marks[index + 1] - marks[index] - 1};
    while (last && cell.size && text[cell.start + cell.size - 1] == '\r')
        cell.size--;
    if (index && cell.size) {
        uint32_t lead = (uint32_t)ki_record_lead(dialect, text + cell.start);
        cell = (ki_cell){cell.start + lead, cell.size - lead};
    }
    return cell;
}

/* What a field says: its quotes go. Where it has doubled quotes or escapes, the plain text is
 * written at `text + *spare`, which then moves on by at most the field's size. The 16 bytes
 * after it may be written too. */
ki_cell ki_record_unquote(const ki_dialect *dialect, char *text, ki_cell field, uint32_t *spare);

/* Whether quotes are on trial, and a field of this record has both a tab and a line break. */
bool ki_record_fails_trial(const ki_dialect *dialect, const char *text, const uint32_t *marks,
                           size_t fields);

/* Gives a file's last line the end that it may lack. There is room for one more byte. */
void ki_end_last_line(ki_buffer *text, char newline);
