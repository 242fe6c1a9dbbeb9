#include "csv/sniff.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "csv/block.h"
#include "csv/names.h"
#include "csv/outline.h"
#include "schema/judge.h"

typedef struct {
    const char *path;
    const ki_sniff_hints *hints;
    kingest_strings *notes;
    ki_span head;
    ki_span text;  /* after the byte-order mark and the skipped lines */
    size_t offset; /* of `text` in the file */
    bool whole;
    char newline;
    ki_rules rules;
    ki_sample sample;
    ki_outline outline;
} sniffer;

/* CR, if no LF stands outside quotes but maybe as the last byte. */
static char find_newline(ki_span text) {
    bool quoted = false, cr = false, quoted_lf = false;
    for (size_t i = 0; i < text.size; i++) {
        quoted ^= text.data[i] == '"';
        bool lf = text.data[i] == '\n';
        if (lf && (!cr || (i + 1 < text.size && !quoted)))
            return '\n';
        quoted_lf |= lf && quoted;
        cr |= text.data[i] == '\r' && i + 1 < text.size && text.data[i + 1] != '\n' &&
              text.data[i + 1] != '\r';
    }
    return cr && !(quoted && quoted_lf) ? '\r' : '\n';
}

/* The first MiB, or as much more as it takes to see a few lines. */
static kingest_status read_head(sniffer *s, ki_replay *replay, kingest_error *err) {
    for (size_t size = KI_MIB;; size = KI_MIN(2 * size, KI_LONGEST_HEAD)) {
        KI_TRY(ki_replay_peek(replay, size, &s->text, err));
        s->whole = s->text.size < size;
        s->newline = find_newline(s->text);
        size_t lines = ki_count_byte(s->text.data, s->text.size, s->newline);
        if (s->whole || lines >= s->hints->skip_lines + (size < KI_REPLAY_SIZE ? 3 : 1))
            break;
        if (size == KI_LONGEST_HEAD)
            return ki_fail(err, KINGEST_EDATA,
                           "%s: line %zu does not end within the limit of 64 MiB", s->path,
                           lines + 1);
    }
    while (!s->whole && s->text.data[s->text.size - 1] != s->newline)
        s->text.size--;
    s->head = s->text;
    s->offset = s->text.size >= 3 && memcmp(s->text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (uint64_t line = 0; line < s->hints->skip_lines && s->offset < s->text.size; line++) {
        const char *end = memchr(s->text.data + s->offset, s->newline, s->text.size - s->offset);
        s->offset = end ? (size_t)(end + 1 - s->text.data) : s->text.size;
    }
    if (s->hints->skip_lines && s->text.size && s->offset == s->text.size)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s has no line after the %" PRIu64 " that --skip-lines skips", s->path,
                       s->hints->skip_lines);
    s->text = (ki_span){s->text.data + s->offset, s->text.size - s->offset};
    return KINGEST_OK;
}

/* Some writers leave the space out before a quote. */
static bool spaced_throughout(const ki_sample *sample, const ki_outline *outline) {
    size_t spaces = 0, quotes = 0;
    for (const ki_sample_record *r = sample->records + outline->top;
         r < sample->records + sample->count; r++) {
        const uint32_t *marks = (const uint32_t *)sample->marks.data + r->first_mark;
        for (size_t i = 1; i < r->filled; i++) {
            char first = sample->text.data[marks[i]];
            if (first != ' ' && first != sample->dialect.quote && marks[i + 1] - marks[i] > 1)
                return false;
            spaces += first == ' ';
            quotes += first == sample->dialect.quote && r == sample->records + outline->top;
        }
    }
    return spaces && !quotes;
}

static kingest_status try_dialect(sniffer *s, ki_dialect dialect, kingest_error *err) {
    KI_TRY(ki_sample_split(&s->sample, &dialect, s->text, s->whole, err));
    if (s->sample.quotes_fail_trial) {
        dialect.quote = 0;
        dialect.quote_on_trial = false;
        KI_TRY(ki_sample_split(&s->sample, &dialect, s->text, s->whole, err));
    }
    s->rules.semicolons = strcmp(dialect.delimiter, ";") == 0;
    KI_TRY(ki_outline_find(&s->sample, &s->rules, !s->hints->skip_given, &s->outline, err));
    if (dialect.skip_space && !spaced_throughout(&s->sample, &s->outline))
        s->outline.score = 0;
    return KINGEST_OK;
}

static ki_dialect dialect_with(const sniffer *s, const char *separator) {
    ki_dialect dialect = s->hints->dialect;
    if (!dialect.delimiter_size) {
        dialect.delimiter[0] = separator[0];
        dialect.delimiter_size = 1;
        dialect.skip_space = separator[1] == ' ';
    }
    if (!s->hints->quote_given) {
        dialect.quote = '"';
        dialect.quote_on_trial = strcmp(dialect.delimiter, "\t") == 0;
    }
    dialect.newline = s->newline;
    return dialect;
}

static const char *separator_by_name(const char *path) {
    return strcasestr(path, ".tsv") ? "\t" : strcasestr(path, ".psv") ? "|" : ",";
}

/* Leaves the sample split by the winner. Ties go to the separator that is rarer in text. */
static kingest_status pick_dialect(sniffer *s, kingest_error *err) {
    static const char *const separators[] = {"\t", ";", "|", ", ", ","};
    const char *best = NULL, *latest = NULL;
    double best_score = 0;
    for (size_t i = 0; i < KI_COUNT(separators) && !s->hints->dialect.delimiter_size; i++) {
        if (!memmem(s->text.data, s->text.size, separators[i], strlen(separators[i])))
            continue;
        KI_TRY(try_dialect(s, dialect_with(s, latest = separators[i]), err));
        if (s->outline.score > best_score) {
            best = latest;
            best_score = s->outline.score;
        }
    }
    if (!best || best != latest)
        KI_TRY(try_dialect(
            s, dialect_with(s, best ? best : separator_by_name(ki_base_name(s->path))), err));
    if (s->outline.score <= 0) {
        s->outline = (ki_outline){.width = 1, .filled = 1};
        while (s->outline.top < s->sample.count && !s->sample.records[s->outline.top].filled)
            s->outline.top++;
    }
    return KINGEST_OK;
}

static bool may_have_decimal_commas(const sniffer *s) {
    return s->rules.semicolons && !s->rules.decimal && memchr(s->text.data, ',', s->text.size);
}

/* Most files show at a glance a row of words above rows of the same width, and the rest of the
 * first MiB would only cost time. */
static kingest_status judge_dialect(sniffer *s, kingest_error *err) {
    enum { GLANCE = 32 * KI_KIB, LEAST_ROWS = 8 };
    ki_span all = s->text;
    bool whole = s->whole;
    if (all.size <= GLANCE)
        return pick_dialect(s, err);
    s->text.size = GLANCE;
    s->whole = false;
    KI_TRY(pick_dialect(s, err));
    s->text = all;
    s->whole = whole;
    bool plain = s->sample.count >= LEAST_ROWS && !s->sample.dialect.skip_space &&
                 !may_have_decimal_commas(s) &&
                 ki_outline_is_plain(&s->sample, &s->outline, &s->rules);
    return plain ? KINGEST_OK : pick_dialect(s, err);
}

static uint64_t line_at(const sniffer *s, size_t offset) {
    return 1 + s->hints->skip_lines + ki_count_byte(s->sample.text.data, offset, s->newline);
}

static ki_top_row judge_top(sniffer *s) {
    if (s->hints->header || s->hints->no_header)
        return s->hints->header ? KI_TOP_IS_NAMES : KI_TOP_IS_DATA;
    return ki_outline_top_row(&s->sample, &s->outline, &s->rules);
}

/* With no names below them, lines as wide as the table are its rows or its header, not titles. */
static ki_top_row settle_top(sniffer *s) {
    ki_outline *outline = &s->outline;
    const ki_sample_record *records = s->sample.records;
    size_t below = outline->top;
    if (!s->hints->no_header &&
        ki_outline_top_row(&s->sample, outline, &s->rules) != KI_TOP_IS_DATA)
        return judge_top(s);
    while (outline->top && records[outline->top - 1].fields == outline->width)
        outline->top--;
    while (!s->hints->no_header && outline->top < below && !records[outline->top].filled)
        outline->top++;
    return judge_top(s);
}

/* A full record just below the top that looks more like the header; else 0. */
static size_t likelier_header(sniffer *s) {
    const ki_sample_record *records = s->sample.records;
    ki_outline lower = s->outline;
    for (size_t end = KI_MIN(s->sample.count, lower.top + 20); ++lower.top < end;)
        if (records[lower.top].filled == lower.filled)
            return ki_outline_top_row(&s->sample, &lower, &s->rules) == KI_TOP_IS_NAMES ? lower.top
                                                                                        : 0;
    return 0;
}

static kingest_status note_top(sniffer *s, ki_top_row top, kingest_error *err) {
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
                              "header; --header takes it for names, and --names gives some",
                              line);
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

static kingest_status note_dialect(sniffer *s, kingest_error *err) {
    const ki_dialect *dialect = &s->sample.dialect;
    char found = dialect->delimiter[0];
    if (!s->hints->dialect.delimiter_size &&
        (dialect->skip_space || found != *separator_by_name(ki_base_name(s->path))))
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
static kingest_status count_columns(sniffer *s, bool has_header, ki_layout *out, size_t *columns,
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
static kingest_status check_one_column(const sniffer *s, ki_top_row top, kingest_error *err) {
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
static bool shows_decimal_commas(sniffer *s) {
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

static kingest_status lay_out(sniffer *s, ki_layout *out, kingest_error *err) {
    ki_top_row top_row = settle_top(s);
    bool has_header = top_row != KI_TOP_IS_DATA;
    size_t columns;
    KI_TRY(check_one_column(s, top_row, err));
    KI_TRY(note_dialect(s, err));
    KI_TRY(note_top(s, top_row, err));
    const ki_sample_record *top = &s->sample.records[s->outline.top];
    ki_span line = {s->sample.text.data + top->start, top->next - 1 - top->start};
    if (has_header && top->broken)
        return ki_fail_member(err, s->path, "--quote none reads quotes as text",
                              "the header on line %" PRIu64 " has broken quoting",
                              line_at(s, top->start));
    if (has_header && memchr(line.data, '\0', line.size))
        return ki_fail_member(err, s->path, "--encoding utf-16le may read it",
                              "the header has NUL bytes");
    KI_TRY(count_columns(s, has_header, out, &columns, err));
    while (line.size && line.data[line.size - 1] == '\r')
        line.size--;
    if (has_header && columns > 1)
        ki_buffer_append(&out->header, line.data, line.size);
    KI_TRY(ki_buffer_check(&out->header, err));
    size_t start = has_header ? top->next : top->start;
    out->dialect = s->sample.dialect;
    out->decimal_commas = may_have_decimal_commas(s) && shows_decimal_commas(s);
    out->data_line = line_at(s, start);
    out->data_offset = s->offset + KI_MIN(start, s->text.size);
    out->regular = s->outline.width > 1 && s->sample.count > s->outline.top + 1 &&
                   !memchr(s->text.data, '\0', KI_MIN(s->text.size, 4 * KI_KIB));
    for (const ki_sample_record *r = top;
         r < s->sample.records + KI_MIN(s->sample.count, s->outline.top + 20); r++)
        out->regular &= !r->filled || (r->fields == top->fields && r->fields > 1);
    for (const ki_sample_record *r = s->sample.records; r < top; r++)
        out->regular &= !r->filled || s->sample.text.data[r->start] == '#';
    return ki_name_columns(has_header ? &s->sample : NULL, s->outline.top, s->hints->names, columns,
                           &out->names, err);
}

kingest_status ki_sniff(ki_replay *replay, const char *path, const ki_sniff_hints *hints,
                        ki_layout *out, kingest_strings *notes, kingest_error *err) {
    sniffer s = {.path = path, .hints = hints, .notes = notes, .rules = hints->rules};
    *out = (ki_layout){0};
    kingest_status status = read_head(&s, replay, err);
    if (status == KINGEST_OK)
        status = judge_dialect(&s, err);
    if (status == KINGEST_OK && s.outline.top < s.sample.count)
        status = lay_out(&s, out, err);
    else if (status == KINGEST_OK && !s.whole)
        status = ki_fail(err, KINGEST_EDATA,
                         "%s has no whole row in its first MiB: a quote is left "
                         "open, or the lines are blank. Try --quote none or --skip-lines",
                         path);
    /* Last, so that `regular` tells a table in another encoding from a file that is none. */
    if (ki_check_utf8(s.head, s.newline, 1, path, err) != KINGEST_OK)
        status = KINGEST_EDATA;
    ki_sample_free(&s.sample);
    return status;
}

void ki_layout_free(ki_layout *layout) {
    ki_strings_free(&layout->names);
    ki_buffer_free(&layout->header);
}
