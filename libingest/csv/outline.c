#include "csv/outline.h"

#include <stdlib.h>

#include "column/number.h"
#include "column/quick.h"
#include "schema/judge.h"

/* The commonest number of fields above one; of two as common, the greater. */
static kingest_status find_width(ki_sample *sample, ki_outline *out, kingest_error *err) {
    size_t widest = 1;
    for (size_t i = 0; i < sample->count; i++)
        widest = KI_MAX(widest, sample->records[i].fields);
    uint32_t *counts = calloc(widest + 1, sizeof *counts);
    if (!counts)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < sample->count; i++) {
        size_t fields = sample->records[i].fields;
        if (fields > 1 && sample->records[i].filled &&
            ++counts[fields] + (fields > out->width) > counts[out->width])
            out->width = fields;
    }
    free(counts);
    for (size_t i = sample->count, next = i; i--;) {
        sample->records[i].next_fitting = next;
        if (sample->records[i].fields == out->width) {
            out->filled = KI_MAX(out->filled, sample->records[i].filled);
            next = i;
        }
    }
    return KINGEST_OK;
}

/* Separators at the end of the header or of the rows make no difference in width. */
static bool off_width(const ki_sample_record *record, const ki_outline *outline) {
    return record->filled && record->fields != outline->width && record->filled != outline->filled;
}

/* Moves `top` below the titles. Returns how many have neither a # nor a blank line to show it. */
static size_t pass_titles(const ki_sample *sample, ki_outline *out) {
    const ki_sample_record *records = sample->records;
    size_t unannounced = 0, run_end = 0;
    for (; out->top < sample->count; out->top++) {
        const ki_sample_record *record = &records[out->top];
        run_end = KI_MAX(run_end, out->top);
        while (run_end < sample->count && off_width(&records[run_end], out))
            run_end++;
        bool blank_below = run_end + 1 < sample->count && !records[run_end].filled;
        if (!record->filled ||
            (off_width(record, out) && (blank_below || sample->text.data[record->start] == '#')))
            continue;
        if (record->filled > 1 || (out->filled == 1 && record->fields == out->width))
            break;
        unannounced += record->fields != out->width;
    }
    return unannounced;
}

static double typed_share(ki_sample *sample, const ki_outline *outline, const ki_rules *rules) {
    size_t typed = 0, cells = 1;
    for (size_t record = outline->top; record < KI_MIN(sample->count, outline->top + 20); record++)
        for (size_t column = 0; column < KI_MIN(outline->width, 50); column++, cells++)
            typed += ki_judge_any(ki_sample_cell(sample, record, column), rules) != KI_HAS_ODD;
    return (double)typed / (double)cells;
}

kingest_status ki_outline_find(ki_sample *sample, const ki_rules *rules, bool allow_titles,
                               ki_outline *out, kingest_error *err) {
    *out = (ki_outline){.width = 1};
    KI_TRY(find_width(sample, out, err));
    size_t titles = allow_titles && out->width > 1 ? pass_titles(sample, out) : 0;
    while (out->top < sample->count && !sample->records[out->top].filled &&
           sample->records[out->top].fields == 1 && out->width > 1)
        out->top++;
    if (out->width == 1 || out->top == sample->count)
        return KINGEST_OK;
    size_t fitting = 1, rows = 1;
    for (size_t i = out->top + 1; i < sample->count; i++) {
        rows += sample->records[i].filled > 0;
        fitting += sample->records[i].filled && sample->records[i].fields == out->width;
    }
    double share = (double)fitting / (double)rows;
    /* One column whose cells happen to hold this delimiter looks like a titled, ragged table. */
    if (titles && (share < 0.7 || fitting < 2 || titles > fitting))
        return KINGEST_OK;
    /* Without names below it, a title is more likely a header under another delimiter. */
    double doubt = !titles                                                     ? 0
                   : ki_outline_top_row(sample, out, rules) == KI_TOP_IS_NAMES ? 0.001
                                                                               : 0.55;
    /* Rows of one width count most; then the lack of titles, typed cells, and width. */
    out->score = share - doubt - 0.002 * (double)KI_MIN(titles, 5) +
                 0.01 * typed_share(sample, out, rules) + 0.0001 * (double)KI_MIN(out->width, 20);
    return KINGEST_OK;
}

static bool whole_number(ki_span cell, int64_t *out) {
    ki_number number;
    return ki_number_parse(cell, '.', &number) && !number.has_mark && !number.grouped &&
           ki_number_to_integer(&number, out);
}

/* Whether the numbers of a record, two or more, count from 0 or run through years. */
static bool counts(ki_sample *sample, size_t record) {
    bool from_zero = true, rising = true, falling = true;
    int64_t count = 0, last = 0, number;
    for (size_t column = 0; column < sample->records[record].fields; column++) {
        ki_span cell = ki_sample_cell(sample, record, column);
        if (!whole_number(cell, &number)) {
            if (ki_judge_any(cell, &(ki_rules){0}) & KI_HAS_VALUE)
                return false;
            continue;
        }
        bool year = number >= 1800 && number <= 2100;
        from_zero &= number == count;
        rising &= year && (!count || number > last);
        falling &= year && (!count || number < last);
        last = number;
        count++;
    }
    return count >= 2 && (from_zero || rising || falling);
}

static bool has_row_index(ki_sample *sample, size_t top) {
    int64_t last = -1, number;
    for (size_t record = top + 1; record < KI_MIN(sample->count, top + 100); record++) {
        if (!sample->records[record].filled)
            continue;
        if (!whole_number(ki_sample_cell(sample, record, 0), &number) || number <= last)
            return false;
        last = number;
    }
    return last >= 0 && !ki_sample_cell(sample, top, 0).size;
}

static ki_facts facts_below(ki_sample *sample, const ki_outline *outline, size_t column,
                            const ki_rules *rules) {
    ki_facts facts = 0;
    bool seen_short = false;
    /* One column's outline is made without a search for its width. */
    for (size_t record = outline->top; !ki_surely_text(facts);) {
        record = outline->width == 1 ? record + 1 : sample->records[record].next_fitting;
        if (record >= sample->count)
            break;
        if (sample->records[record].fields != outline->width)
            continue;
        ki_span cell = ki_sample_cell(sample, record, column);
        int64_t unused;
        /* Short integers all show the same. */
        bool is_short = cell.size && ki_quick_integer(cell.data, cell.size, 15, &unused);
        ki_facts own = is_short && seen_short ? 0 : ki_judge_any(cell, rules);
        seen_short |= is_short && own;
        facts |= own;
    }
    return facts;
}

ki_top_row ki_outline_top_row(ki_sample *sample, const ki_outline *outline, const ki_rules *rules) {
    size_t top = outline->top;
    bool fits = false;
    for (size_t column = 0; column < outline->width; column++) {
        ki_facts below = facts_below(sample, outline, column, rules);
        if (!below || ki_surely_text(below))
            continue;
        ki_facts own = ki_judge_any(ki_sample_cell(sample, top, column), rules);
        if (ki_surely_text(below | own))
            return KI_TOP_IS_NAMES;
        fits |= own != 0;
    }
    if (has_row_index(sample, top))
        return KI_TOP_IS_NAMES;
    if (!fits)
        return KI_TOP_UNKNOWN;
    /* Years above more years are data. */
    bool years_below = true;
    for (size_t record = top + 1; record < KI_MIN(sample->count, top + 4); record++)
        years_below &= counts(sample, record);
    return counts(sample, top) && !years_below ? KI_TOP_COUNTS : KI_TOP_IS_DATA;
}

bool ki_outline_is_plain(ki_sample *sample, const ki_outline *outline, const ki_rules *rules) {
    bool plain = outline->width > 1 && outline->top == 0;
    for (size_t i = 0; i < sample->count && plain; i++)
        plain = sample->records[i].fields == outline->width;
    for (size_t column = 0; column < outline->width && plain; column++)
        plain = !(ki_judge_any(ki_sample_cell(sample, 0, column), rules) & KI_HAS_VALUE);
    return plain;
}
