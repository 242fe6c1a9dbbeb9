/* The header, the columns and where the data starts, with a note for each choice. */
#include <inttypes.h>

#include "base/utf8.h"
#include "csv/names.h"
#include "csv/sniffer.h"
#include "schema/judge.h"

static uint64_t line_at(const ki_sniffer *s, size_t offset) {
    return 1 + s->hints->skip_lines + ki_count_byte(s->sample.text.data, offset, s->newline);
}

static ki_top_row judge_top(ki_sniffer *s) {
    if (s->hints->header || s->hints->no_header)
        return s->hints->header ? KI_TOP_IS_NAMES : KI_TOP_IS_DATA;
    return ki_outline_top_row(&s->sample, &s->outline, &s->rules);
}

/* With no names below them, lines as wide as the table are its rows or its header, not titles. */
static ki_top_row settle_top(ki_sniffer *s) {
    ki_outline *outline = &s->outline;
    const ki_sample_record *records = s->sample.records;
    size_t below = outline->top;
    ki_top_row top =
        s->hints->no_header ? KI_TOP_IS_DATA : ki_outline_top_row(&s->sample, outline, &s->rules);
    if (top != KI_TOP_IS_DATA)
        return s->hints->header ? KI_TOP_IS_NAMES : top;
    while (outline->top && records[outline->top - 1].fields == outline->width)
        outline->top--;
    while (!s->hints->no_header && outline->top < below && !records[outline->top].filled)
        outline->top++;
    return judge_top(s);
}

/* A full record just below the top that looks more like the header; else 0. */
static size_t likelier_header(ki_sniffer *s) {
    const ki_sample_record *records = s->sample.records;
    ki_outline lower = s->outline;
    for (size_t end = KI_MIN(s->sample.count, lower.top + 20); ++lower.top < end;)
        if (records[lower.top].filled == lower.filled)
            return ki_outline_top_row(&s->sample, &lower, &s->rules) == KI_TOP_IS_NAMES ? lower.top
                                                                                        : 0;
    return 0;
}

static kingest_status note_top(ki_sniffer *s, ki_top_row top, kingest_error *err) {
    const ki_sample_record *records = s->sample.records;
    size_t titles = 0;
    for (size_t i = 0; i < s->outline.top; i++)
        titles += records[i].filled > 0;
    uint64_t line = line_at(s, records[s->outline.top].start);
    if (titles)
        KI_TRY(ki_strings_add(s->notes, err,
                              "the table starts on line %" PRIu64 ", and what is above it was "
                              "skipped as a title; --skip-lines N overrides that",
                              line));
    if (s->hints->header || s->hints->no_header)
        return KINGEST_OK;
    if (top == KI_TOP_IS_DATA)
        return ki_strings_add(s->notes, err,
                              "line %" PRIu64 " looks like data, so there is no "
                              "header; --header takes it for names%s",
                              line, s->hints->names.count ? "" : ", and --names gives some");
    size_t lower = top == KI_TOP_UNKNOWN ? likelier_header(s) : 0;
    if (lower)
        return ki_strings_add(s->notes, err,
                              "line %" PRIu64 " was taken for the header, but a later one "
                              "looks more like it; --skip-lines %" PRIu64 " takes that",
                              line, line_at(s, records[lower].start) - 1);
    const char *why = s->hints->names.count ? "--names replaced it" : NULL;
    if (top == KI_TOP_COUNTS)
        why = "its numbers count from 0 or through years";
    else if (top == KI_TOP_UNKNOWN && s->sample.count > s->outline.top + 1)
        why = "nothing below it tells otherwise";
    return why ? ki_strings_add(s->notes, err,
                                "line %" PRIu64 " was taken for the header (%s); "
                                "--no-header keeps it as a row",
                                line, why)
               : KINGEST_OK;
}

static kingest_status note_dialect(ki_sniffer *s, kingest_error *err) {
    const ki_dialect *dialect = &s->sample.dialect;
    char found = dialect->delimiter[0];
    if (!s->hints->dialect.delimiter_size &&
        (dialect->skip_space || found != *ki_separator_by_name(s->path)))
        KI_TRY(ki_strings_add(s->notes, err,
                              "fields are separated by %s; --delimiter overrides that",
                              dialect->skip_space ? "a comma and a space"
                              : found == ','      ? "commas"
                              : found == ';'      ? "semicolons"
                              : found == '|'      ? "pipes"
                                                  : "tabs"));
    if (!dialect->quote && !s->hints->quote_given)
        KI_TRY(ki_strings_add(s->notes, err, KI_QUOTES_ARE_TEXT_NOTE));
    return KINGEST_OK;
}

/* How many columns there are, given separators at the end of every row or of the header alone. */
static kingest_status count_columns(ki_sniffer *s, bool has_header, ki_layout *out, size_t *columns,
                                    kingest_error *err) {
    const ki_sample_record *top = &s->sample.records[s->outline.top];
    size_t width = s->outline.width, given = s->hints->names.count, overfull = 0, rows = 0;
    size_t fields = given ? given : has_header ? top->fields : width;
    size_t named = given ? given : has_header ? top->filled : 0;
    for (const ki_sample_record *r = top + has_header; r < s->sample.records + s->sample.count;
         r++) {
        rows += r->fields == width;
        overfull += r->fields == width && r->filled > fields;
    }
    bool rows_trail = width > fields && overfull * 2 < rows;
    bool header_trails = width < fields && named <= width;
    if (given && given != width && given != top->fields && !rows_trail)
        return ki_fail(err, KINGEST_EUSAGE, "%s has %zu columns, and --names gives %zu", s->path,
                       width, given);
    *columns = header_trails ? width : fields;
    out->named_columns = named;
    out->usual_fields = rows_trail ? width : *columns;
    out->most_fields = rows_trail ? width : fields;
    if (*columns > KI_MOST_COLUMNS)
        return ki_fail(err, KINGEST_EDATA, "%s has %zu columns, and the limit is 100,000", s->path,
                       *columns);
    return KINGEST_OK;
}

/* "price" above "12,5", or "genres" above "Action|Comedy", is as likely the name of one column as
 * the title of several. */
static kingest_status check_one_column(const ki_sniffer *s, ki_top_row top, kingest_error *err) {
    const ki_sample_record *first = s->sample.records;
    const ki_dialect *dialect = &s->sample.dialect;
    const ki_sniff_hints *hints = s->hints;
    bool decimals = top == KI_TOP_IS_DATA && s->outline.width == 2 && dialect->delimiter[0] == ',';
    bool lists = top == KI_TOP_UNKNOWN && (dialect->skip_space || dialect->delimiter[0] == '|');
    if (!(decimals || lists) || s->outline.top != 1 || first->fields != 1 || !first->filled ||
        s->text.data[0] == '#' || hints->dialect.delimiter_size || hints->no_header ||
        hints->names.count)
        return KINGEST_OK;
    return ki_fail_member(err, s->path,
                          "--delimiter ';' reads it as one column, and --skip-lines 1 as several",
                          "line 1 may be the name of one column with '%s' in its cells, or a title",
                          dialect->delimiter);
}

/* Judged here, because a column that has them may end up as text for another reason. */
static bool shows_decimal_commas(ki_sniffer *s) {
    for (size_t record = s->outline.top; record < s->sample.count; record++) {
        for (size_t column = 0; column < s->sample.records[record].filled; column++) {
            ki_span cell = ki_sample_cell(&s->sample, record, column);
            const char *unit = memchr(cell.data, ' ', cell.size);
            cell.size = unit ? (size_t)(unit - cell.data) : cell.size;
            if (memchr(cell.data, ',', cell.size) &&
                (ki_judge_any(cell, &s->rules) & KI_HAS_SURE_COMMA))
                return true;
        }
    }
    return false;
}

static bool is_regular(const ki_sniffer *s) {
    enum { LINES = 20 };
    const ki_sample_record *records = s->sample.records, *top = records + s->outline.top;
    bool regular = top->fields > 1 && s->sample.count > s->outline.top + 1 &&
                   !memchr(s->text.data, '\0', KI_MIN(s->text.size, 4 * KI_KIB));
    for (const ki_sample_record *r = records;
         r < records + KI_MIN(s->sample.count, s->outline.top + LINES); r++)
        regular &= !r->filled ||
                   (r < top ? s->sample.text.data[r->start] == '#' : r->fields == top->fields);
    return regular;
}

kingest_status ki_sniffer_lay_out(ki_sniffer *s, ki_layout *out, kingest_error *err) {
    ki_top_row top_row = settle_top(s);
    bool has_header = top_row != KI_TOP_IS_DATA;
    size_t columns;
    KI_TRY(check_one_column(s, top_row, err));
    KI_TRY(note_dialect(s, err));
    KI_TRY(note_top(s, top_row, err));
    const ki_sample_record *top = &s->sample.records[s->outline.top];
    ki_span line = ki_line_at(s->sample.text.data, top->start, top->next);
    if (has_header && top->broken)
        return ki_fail_member(err, s->path, "--quote none reads quotes as text",
                              "the header on line %" PRIu64 " has broken quoting",
                              line_at(s, top->start));
    if (has_header && memchr(line.data, '\0', line.size))
        return ki_fail_member(err, s->path, "--encoding utf-16le may read it",
                              "the header has NUL bytes");
    KI_TRY(count_columns(s, has_header, out, &columns, err));
    if (has_header && columns > 1)
        ki_buffer_append(&out->header, line.data, line.size);
    KI_TRY(ki_buffer_check(&out->header, err));
    size_t start = has_header ? top->next : top->start;
    out->dialect = s->sample.dialect;
    out->decimal_commas = ki_sniffer_may_see_commas(s) && shows_decimal_commas(s);
    out->data_line = line_at(s, start);
    out->data_offset = s->offset + KI_MIN(start, s->text.size);
    out->regular = is_regular(s);
    return ki_name_columns(has_header ? &s->sample : NULL, s->outline.top, s->hints->names, columns,
                           &out->names, err);
}

void ki_layout_free(ki_layout *layout) {
    ki_strings_free(&layout->names);
    ki_buffer_free(&layout->header);
}
