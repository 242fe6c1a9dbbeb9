#include "csv/record.h"

#include "base/cpu.h"

typedef struct {
    const ki_dialect *dialect;
    const char *text;
    size_t at;
    size_t size;
} cursor;

static bool at_delimiter(const cursor *p) {
    const ki_dialect *d = p->dialect;
    return p->text[p->at] == d->delimiter[0] && p->size - p->at >= d->delimiter_size &&
           (d->delimiter_size == 1 || !memcmp(p->text + p->at, d->delimiter, d->delimiter_size));
}

static bool at_escape(const cursor *p) {
    return p->dialect->escape && p->text[p->at] == p->dialect->escape;
}

static void pass_bare_field(cursor *p) {
    const char *text = p->text, newline = p->dialect->newline, first = p->dialect->delimiter[0];
    for (size_t at = p->at, size = p->size;; at += at_escape(p) ? 2 : 1) {
        while (!p->dialect->escape && at < size && text[at] != newline && text[at] != first)
            at++;
        p->at = at;
        if (at >= size || text[at] == newline || at_delimiter(p))
            return;
    }
}

static ki_record_end pass_quoted_field(cursor *p) {
    char quote = p->dialect->quote, newline = p->dialect->newline;
    for (p->at++; p->at + 1 < p->size; p->at++) {
        if (p->text[p->at] == quote && p->text[p->at + 1] != quote)
            break;
        p->at += p->text[p->at] == quote || at_escape(p);
    }
    size_t after = ++p->at;
    while (p->at < p->size && p->text[p->at] == '\r' && newline != '\r')
        p->at++;
    if (p->at >= p->size)
        return KI_RECORD_CUT;
    if (p->text[p->at] == newline || (p->at == after && at_delimiter(p)))
        return KI_RECORD_WHOLE;
    /* What looks broken may be the start of a long delimiter, or an editor's LF after lines of CR.
     */
    size_t rest = p->size - p->at;
    bool cut =
        rest < p->dialect->delimiter_size && !memcmp(p->text + p->at, p->dialect->delimiter, rest);
    return cut || (rest == 1 && p->text[p->at] == '\n') ? KI_RECORD_CUT : KI_RECORD_BROKEN;
}

static ki_record_end pass_record(cursor *p, ki_buffer *marks) {
    const ki_dialect *dialect = p->dialect;
    ki_buffer_add32(marks, (uint32_t)p->at);
    for (;;) {
        ki_record_end end = KI_RECORD_WHOLE;
        if (p->at < p->size && dialect->quote && p->text[p->at] == dialect->quote)
            end = pass_quoted_field(p);
        else
            pass_bare_field(p);
        if (p->at >= p->size || end != KI_RECORD_WHOLE)
            return p->at >= p->size ? KI_RECORD_CUT : end;
        ki_buffer_add32(marks, (uint32_t)p->at + 1);
        if (p->text[p->at] == dialect->newline)
            return KI_RECORD_WHOLE;
        p->at += dialect->delimiter_size;
        p->at += dialect->skip_space && p->at < p->size && p->text[p->at] == ' ';
    }
}

ki_record_end ki_record_parse(ki_record_parser *parser, size_t start, ki_buffer *marks,
                              size_t *next) {
    size_t size = KI_MIN(parser->size, start + KI_LONGEST_RECORD + 1), before = marks->size;
    const char *line_end = memchr(parser->text + start, parser->dialect->newline, size - start);
    if (!line_end)
        return KI_RECORD_CUT;
    *next = (size_t)(line_end + 1 - parser->text);
    bool doomed = parser->offset + *next <= parser->broken_until;
    cursor p = {parser->dialect, parser->text, start, doomed ? *next : size};
    ki_record_end end = pass_record(&p, marks);
    if (end == KI_RECORD_WHOLE) {
        *next = p.at + 1;
        return end;
    }
    marks->size = before;
    if (doomed)
        return end == KI_RECORD_CUT ? parser->broken_how : end;
    if (end == KI_RECORD_CUT && !parser->last && size - start <= KI_LONGEST_RECORD)
        return end;
    parser->broken_until = parser->offset + KI_MIN(p.at, size);
    parser->broken_how = end == KI_RECORD_CUT ? KI_RECORD_NEVER_CLOSED : end;
    return parser->broken_how;
}

/* Copies `size` bytes, 1 at least, less each `a` or `b` that stands for the byte after it. Returns
 * where the copy ends. */
static char *unescape(char *to, const char *from, size_t size, char a, char b) {
    typedef char stretch __attribute__((vector_size(16)));
    const char *last = from + size - 1;
    for (size_t dropped = 0; from < last;) {
        stretch bytes;
        memcpy(&bytes, from, sizeof bytes);
        memcpy(to, &bytes, sizeof bytes);
        stretch special = (stretch)((bytes == a) | (bytes == b));
        size_t count = KI_MIN(sizeof bytes, (size_t)(last - from));
        const char *flags = (const char *)&special;
        if (ki_load64(flags) | ki_load64(flags + 8)) {
            for (size_t i = 0; i < count; i++) { /* they come too thickly for a branch on each */
                dropped = (size_t)flags[i] & ~dropped;
                *to = from[i];
                to += ~dropped & 1;
            }
        } else {
            to += count;
            dropped = 0;
        }
        from += count;
    }
    *to = *last;
    return to + 1;
}

ki_cell ki_record_unquote(const ki_dialect *dialect, char *text, ki_cell field, uint32_t *spare) {
    bool quoted = dialect->quote && field.size >= 2 && text[field.start] == dialect->quote;
    if (quoted)
        field = (ki_cell){field.start + 1, field.size - 2};
    const char *at = text + field.start;
    /* Either of these stands for the byte after it. */
    char a = quoted ? dialect->quote : dialect->escape, b = dialect->escape ? dialect->escape : a;
    if (!a || !(memchr(at, b, field.size) || (a != b && memchr(at, a, field.size))) ||
        (field.size == 2 && memcmp(at, "\\N", 2) == 0))
        return field;
    char *first = text + *spare;
    ki_cell cell = {*spare, (uint32_t)(unescape(first, at, field.size, a, b) - first)};
    *spare += cell.size;
    return cell;
}

bool ki_record_fails_trial(const ki_dialect *dialect, const char *text, const uint32_t *marks,
                           size_t fields) {
    if (!dialect->quote_on_trial ||
        !memchr(text + marks[0], dialect->newline, marks[fields] - 1 - marks[0]))
        return false;
    for (size_t i = 0; i < fields; i++) {
        size_t size = marks[i + 1] - marks[i] - 1;
        if (memchr(text + marks[i], dialect->newline, size) && memchr(text + marks[i], '\t', size))
            return true;
    }
    return false;
}

void ki_end_last_line(ki_buffer *text, char newline) {
    if (!text->size || text->data[text->size - 1] == newline)
        return;
    text->size -= text->data[text->size - 1] == '\n'; /* an editor's, after lines of CR */
    text->data[text->size++] = newline;
}
