#include "csv/split.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "csv/scan.h"

enum { BAD_ROW_GROWTH = 64 };

typedef struct {
    ki_csv_reader *reader;
    ki_block *block;
    const ki_layout *layout;
    size_t at;   /* the start of the next record */
    size_t size; /* the size asked for, which also bounds `growth` */
    size_t growth;
    size_t records;

    bool full;
} splitter;

static uint32_t *marks_at(const splitter *s, size_t index) {
    return (uint32_t *)s->block->marks.data + index;
}

static size_t mark_count(const splitter *s) {
    return s->block->marks.size / sizeof(uint32_t);
}

static void add_row(splitter *s, size_t first_mark) {
    ki_buffer_add32(&s->block->rows, (uint32_t)first_mark);
    s->reader->first_rows++;
}

/* Bounds a block whose rows take far more memory than text: cells made from nothing, or reasons. */
static void count_growth(splitter *s, size_t amount) {
    s->growth += amount;
    s->full |= s->growth > s->size;
}

/* False if the block has filled up first. */
static bool add_waiting_rows(splitter *s) {
    for (; s->reader->waiting_bare_rows && !s->full; s->reader->waiting_bare_rows--) {
        add_row(s, KI_EMPTY_ROW);
        count_growth(s, s->layout->names.count);
        s->block->has_bare_rows = true;
    }
    return !s->full;
}

static void add_bad_row(splitter *s, size_t next, ki_fault fault, size_t fields) {
    ki_csv_reader *reader = s->reader;
    ki_bad_row row = ki_bad_row_at(s->block, s->at, next, fault, fields);
    ki_buffer_append(&s->block->bad_rows, &row, sizeof row);
    count_growth(s, BAD_ROW_GROWTH);
    if (reader->first_rows++ < KI_ROWS_THAT_PROVE_A_DIALECT && reader->first_bad_rows++ == 0) {
        size_t lines = ki_count_byte(s->block->text.data, s->at, s->layout->dialect.newline);
        ki_buffer_printf(&reader->first_fault, "line %" PRIu64 " has ",
                         s->block->first_line + lines);
        ki_describe_fault(s->layout, &row, &reader->first_fault);
    }
}

static bool field_is_empty(const splitter *s, size_t first, size_t index, size_t fields) {
    return !ki_record_field(&s->layout->dialect, s->block->text.data, marks_at(s, first), index,
                            index + 1 == fields)
                .size;
}

static bool fields_are_empty(const splitter *s, size_t first, size_t from, size_t fields) {
    while (from < fields && field_is_empty(s, first, from, fields))
        from++;
    return from == fields;
}

static bool has_table_width(const splitter *s, size_t first, size_t fields) {
    size_t columns = s->layout->names.count;
    /* Where rows end in a separator, "1,2," has two fields and not three. */
    if (fields == columns)
        return s->layout->usual_fields == columns || !field_is_empty(s, first, fields - 1, fields);
    return fields > columns && fields <= s->layout->most_fields &&
           fields_are_empty(s, first, columns, fields);
}

static void add_padded_row(splitter *s, size_t first, size_t fields) {
    size_t columns = s->layout->names.count;
    uint32_t *padded =
        (uint32_t *)ki_buffer_reserve(&s->block->marks, (columns + 1) * sizeof *padded);
    if (!padded)
        return;
    memcpy(padded, marks_at(s, first), (fields + 1) * sizeof *padded);
    ki_span last = ki_line_at(s->block->text.data, padded[fields - 1], padded[fields]);
    padded[fields] = padded[fields - 1] + (uint32_t)last.size + 1;
    for (size_t i = fields; i < columns; i++)
        padded[i + 1] = padded[i] + 1;
    add_row(s, mark_count(s));
    s->block->marks.size += (columns + 1) * sizeof *padded;
    count_growth(s, columns);
}

static bool repeats_header(const splitter *s, ki_span line) {
    const ki_buffer *header = &s->layout->header;
    return header->size &&
           ki_span_equal(ki_without_bom(line), (ki_span){header->data, header->size});
}

/* Every rule for a whole record. take_scanned() passes the plain ones without coming here. */
static void take_record(splitter *s, size_t first, size_t fields) {
    const char *text = s->block->text.data;
    size_t next = *marks_at(s, first + fields), columns = s->layout->names.count;
    ki_span line = ki_line_at(text, s->at, next);
    if (fields_are_empty(s, first, 0, fields) ||
        (columns > 1 && !ki_span_trim(line).size && fields == 1)) {
        s->reader->waiting_bare_rows += fields >= columns && fields <= s->layout->most_fields;
    } else if (!add_waiting_rows(s)) {
        return;
    } else if (repeats_header(s, line)) {
        ki_buffer_add32(&s->block->repeats, (uint32_t)s->at);
    } else if (has_table_width(s, first, fields)) {
        add_row(s, first);
    } else if (s->reader->pad && fields <= columns) {
        add_padded_row(s, first, fields);
    } else {
        add_bad_row(s, next, KI_WRONG_WIDTH, fields);
    }
    s->at = next;
    s->records++;
}

static void check_quotes_on_trial(splitter *s, size_t first, size_t fields) {
    if (ki_record_fails_trial(&s->layout->dialect, s->block->text.data, marks_at(s, first), fields))
        s->full = s->reader->quotes_are_text = true;
}

/* Takes records for as long as a glance shows that they are ordinary rows. With `tails`,
 * lines may end in CRs or in separators. */
KI_INLINE size_t take_plain_rows(splitter *s, size_t base, const uint32_t *line_ends, size_t record,
                                 size_t records, bool tails) {
    uint32_t *rows =
        (uint32_t *)ki_buffer_reserve(&s->block->rows, (records - record) * sizeof *rows);
    if (!rows || s->reader->waiting_bare_rows)
        return record;
    const char *text = s->block->text.data, *header = s->layout->header.data;
    const size_t fields = s->layout->usual_fields, columns = s->layout->names.count;
    const size_t bare_size =
        fields * (s->layout->dialect.delimiter_size + s->layout->dialect.skip_space);
    const uint32_t *marks = marks_at(s, base);
    /* A repeated header starts as the header does, or with a byte-order mark. */
    const uint64_t compared =
        ~(uint64_t)0 >> (64 - 8 * KI_MAX(1, KI_MIN(8, s->layout->header.size)));
    const uint64_t header_start = s->layout->header.size ? ki_load64(header) & compared : ~compared;
    size_t first = record ? line_ends[record - 1] : 0, count = 0;
    for (; record < records && line_ends[record] == first + fields; record++, first += fields) {
        const char *line = text + marks[first];
        size_t next = marks[first + fields], cr = tails && text[KI_MAX(next, 2) - 2] == '\r';
        if (KI_UNLIKELY((next - marks[first] <= bare_size + cr) |
                        (cr & (text[KI_MAX(next, 3) - 3] == '\r')) | (*line == '\xEF') |
                        ((ki_load64(line) & compared) == header_start) |
                        (tails && next - marks[first + columns] > fields - columns + cr)))
            break;
        rows[count++] = (uint32_t)(base + first);
    }
    s->block->rows.size += count * sizeof *rows;
    s->reader->first_rows += count;
    s->records += count;
    s->at = marks[first];
    return record;
}

/* Returns whether the scanner has met broken quoting, which only the reference parser reads. */
static bool take_scanned(splitter *s) {
    ki_block *block = s->block;
    size_t room = (block->text.size - s->at + KI_SCAN_PADDING) * sizeof(uint32_t),
           base = mark_count(s);
    ki_scan scan = {
        .text = block->text.data,
        .start = s->at,
        .size = block->text.size,
        .marks = (uint32_t *)ki_buffer_reserve(&block->marks, room),
        .line_ends = (uint32_t *)ki_buffer_reserve(&block->line_ends, room),
    };
    if (!scan.marks || !scan.line_ends)
        return false;
    ki_scan_records(s->reader->kernel, &s->layout->dialect, &scan);
    block->marks.size +=
        (scan.record_count ? scan.line_ends[scan.record_count - 1] + 1 : 0) * sizeof(uint32_t);
    block->quotes |= scan.quotes;
    block->escapes |= scan.escapes;
    bool on_trial = scan.breaks && s->layout->dialect.quote_on_trial;
    /* Where lines are long, looking at each end is cheaper than the search. */
    size_t size = scan.record_count ? scan.marks[scan.line_ends[scan.record_count - 1]] - s->at : 0;
    bool tails = s->layout->usual_fields > s->layout->names.count ||
                 size > 64 * scan.record_count || memchr(scan.text + s->at, '\r', size);
    block->returns |= tails;
    for (size_t record = 0; record < scan.record_count && !s->full; record++) {
        if (!on_trial)
            record =
                tails ? take_plain_rows(s, base, scan.line_ends, record, scan.record_count, true)
                      : take_plain_rows(s, base, scan.line_ends, record, scan.record_count, false);
        if (record == scan.record_count)
            break;
        size_t first = record ? scan.line_ends[record - 1] : 0;
        if (on_trial)
            check_quotes_on_trial(s, base + first, scan.line_ends[record] - first);
        take_record(s, base + first, scan.line_ends[record] - first);
    }
    return scan.stopped;
}

/* Returns false if the record needs more text. */
static bool take_parsed(splitter *s) {
    ki_block *block = s->block;
    size_t first = mark_count(s), next;
    ki_record_end end = ki_record_parse(&s->reader->parser, s->at, &block->marks, &next);
    block->escapes = block->returns = true;
    if (end == KI_RECORD_CUT || block->marks.failed)
        return false;
    if (end == KI_RECORD_WHOLE) {
        size_t fields = mark_count(s) - first - 1;
        check_quotes_on_trial(s, first, fields);
        take_record(s, first, fields);
    } else if (s->layout->dialect.quote_on_trial) {
        s->full = s->reader->quotes_are_text = true;
    } else if (add_waiting_rows(s)) {
        add_bad_row(s, next, end == KI_RECORD_BROKEN ? KI_TEXT_AFTER_QUOTE : KI_QUOTE_NEVER_CLOSED,
                    0);
        s->at = next;
    }
    return true;
}

static void split(splitter *s) {
    ki_record_parser *parser = &s->reader->parser;
    parser->dialect = &s->layout->dialect;
    parser->text = s->block->text.data;
    parser->size = s->block->text.size;
    /* A block that has grown for one long record takes that alone. */
    bool grown = parser->size > s->size + 1,
         scans = !grown && s->reader->kernel != KI_KERNEL_SCALAR;
    while (s->at < parser->size && !s->full) {
        if (scans && parser->offset + s->at >= parser->broken_until && !take_scanned(s) &&
            !parser->last)
            break;
        if (s->at == parser->size || s->full || !take_parsed(s) || grown)
            break;
    }
}

ki_split ki_csv_split(ki_csv_reader *reader, ki_block *block, size_t size) {
    splitter s = {reader, block, reader->layout, .size = size};
    split(&s);
    return (ki_split){s.at, s.records, s.full};
}
