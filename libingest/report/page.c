#include "report/page.h"

#include <stdio.h>

static const unsigned char markup[] = {
#include "page.html.inc"
    0};
static const unsigned char style[] = {
#include "page.css.inc"
    0};

/* A browser is slow on more, and report.json has them all. */
enum { MOST_CARDS = 5000, CARDS_IN_A_BAND = 100, MOST_ITEMS = 100 };

#define COUNT(number) kingest_show_count(number).text
#define BYTES(number) kingest_show_bytes(number).text
#define TEXTS(list) KI_EACH(fill_text, (list).items, (list).count)

static void fill_text(ki_template item, const void *texts, size_t index) {
    KI_FILL(item, {"text", .text = ((const char *const *)texts)[index]});
}

static void fill_source(ki_template item, const void *sources, size_t index) {
    const kingest_origin *source = (const kingest_origin *)sources + index;
    KI_FILL(item, {"name", .text = source->name}, {"version", .text = source->version},
            {"checksum", .text = source->checksum},
            {"bytes", .text = source->bytes == KINGEST_UNKNOWN_SIZE ? NULL : BYTES(source->bytes)});
}

static void fill_heading(ki_template item, const void *columns, size_t index) {
    KI_FILL(item, {"name", .text = ((const kingest_column *)columns)[index].name});
}

typedef struct {
    const kingest_column *columns;
    size_t count;
    size_t row;
} first_row;

static void fill_cell(ki_template item, const void *first, size_t index) {
    const first_row *row = first;
    const kingest_strings *values = &row->columns[index].first;
    const char *value = row->row < values->count ? values->items[row->row] : NULL;
    KI_FILL(item, {"value", .text = value}, {"null", KI_IF(!value)});
}

static void fill_first_row(ki_template item, const void *first, size_t index) {
    first_row row = *(const first_row *)first;
    row.row = index;
    KI_FILL(item, {"cells", KI_EACH(fill_cell, &row, row.count)});
}

static void fill_band(ki_template item, const void *shown, size_t index) {
    const kingest_table *table = shown;
    size_t from = index * CARDS_IN_A_BAND, to = KI_MIN(from + CARDS_IN_A_BAND, table->column_count);
    ki_cards cards = {table, table->columns + from};
    KI_FILL(item, {"open", KI_IF(!index)}, {"from", .text = COUNT(from + 1)},
            {"to", .text = COUNT(to)}, {"first", .text = table->columns[from].name},
            {"last", .text = table->columns[to - 1].name},
            {"cards", KI_EACH(ki_fill_card, &cards, to - from)});
}

static void fill_table(ki_template item, const void *tables, size_t index) {
    const kingest_table *t = (const kingest_table *)tables + index;
    kingest_table shown = *t;
    shown.column_count = KI_MIN(t->column_count, MOST_CARDS);
    first_row first = {t->columns, KI_MIN(t->column_count, MOST_ITEMS), 0};
    size_t first_rows = t->column_count ? t->columns->first.count : 0;
    size_t bands = (shown.column_count + CARDS_IN_A_BAND - 1) / CARDS_IN_A_BAND;
    KI_FILL(
        item, {"name", .text = t->name}, {"read", .text = COUNT(t->rows_read)},
        {"written", .text = COUNT(t->rows_written)}, {"filtered", .text = COUNT(t->rows_filtered)},
        {"rejected", .text = COUNT(t->rows_rejected)}, {"has_rejected", KI_IF(t->rows_rejected)},
        {"columns", .text = COUNT(t->column_count)}, {"bytes", .text = BYTES(t->bytes)},
        {"pandas", .text = BYTES(t->pandas_bytes)}, {"parts", .text = COUNT(t->parts)},
        {"partitions", .text = t->partitions ? COUNT(t->partitions) : NULL},
        {"unchecked", KI_IF(!t->checksum_reached)}, {"options", TEXTS(t->options)},
        {"has_options", KI_IF(t->options.count)}, {"notes", TEXTS(t->notes)},
        {"sources", KI_EACH(fill_source, t->sources, KI_MIN(t->source_count, MOST_ITEMS))},
        {"has_rows", KI_IF(first_rows)},
        {"headings", KI_EACH(fill_heading, t->columns, first.count)},
        {"headings_cut", .text = first.count < t->column_count ? COUNT(first.count) : NULL},
        {"first_rows", KI_EACH(fill_first_row, &first, first_rows)},
        {"bands", KI_EACH(fill_band, &shown, bands)});
}

void ki_append_page(ki_buffer *out, const kingest_report *r) {
    uint64_t rows = 0, bytes = 0, columns = 0;
    size_t detailed = 0;
    for (size_t i = 0; i < r->table_count; i++) {
        detailed += columns < MOST_CARDS;
        columns += r->tables[i].column_count;
        rows += r->tables[i].rows_written;
        bytes += r->tables[i].bytes;
    }
    ki_template page = {out, ki_span_of((const char *)markup)};
    KI_FILL(page, {"style", .text = (const char *)style, .markup = true},
            {"version", .text = r->version},
            {"title", .text = r->source_count ? r->sources->name : NULL},
            {"more_sources", .text = r->source_count > 1 ? COUNT(r->source_count - 1) : NULL},
            {"table_count", .text = COUNT(r->table_count)}, {"rows", .text = COUNT(rows)},
            {"bytes", .text = BYTES(bytes)}, {"bytes_in", .text = BYTES(r->bytes_in)},
            {"seconds", .text = kingest_show_real(r->seconds).text},
            {"peak", .text = BYTES(r->peak_memory)}, {"run_notes", TEXTS(r->notes)},
            {"failures", TEXTS(r->failures)},
            {"overview", KI_EACH(fill_table, r->tables, r->table_count)},
            {"tables", KI_EACH(fill_table, r->tables, detailed)},
            {"cut", .text = columns > MOST_CARDS ? COUNT(MOST_CARDS) : NULL});
}

bool ki_page_is_ours(const char *path) {
    static const char mark[] = "<!-- Written by kingest";
    char start[64] = {0};
    FILE *file = fopen(path, "re");
    bool ours = file && fread(start, 1, sizeof start - 1, file) && strstr(start, mark);
    if (file)
        (void)fclose(file); /* read only */
    return ours;
}
