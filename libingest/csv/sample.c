#include "csv/sample.h"

#include <stdlib.h>

/* All that a first MiB can hold. A longer text is taken for the sake of one long line. */
#define MOST_RECORDS KI_MIB

ki_span ki_sample_cell(ki_sample *sample, size_t record, size_t column) {
    const ki_sample_record *r = &sample->records[record];
    if (r->broken || column >= r->fields)
        return (ki_span){"", 0};
    const uint32_t *marks = (const uint32_t *)sample->marks.data + r->first_mark;
    char *text = sample->text.data;
    uint32_t spare = (uint32_t)sample->text.size;
    ki_cell cell = ki_record_field(&sample->dialect, text, marks, column, column + 1 == r->fields);
    cell = ki_record_unquote(&sample->dialect, text, cell, &spare);
    return ki_span_trim((ki_span){text + cell.start, cell.size});
}

static kingest_status copy_text(ki_sample *sample, ki_span text, bool whole, kingest_error *err) {
    sample->text.size = sample->marks.size = sample->count = 0;
    sample->quotes_fail_trial = false;
    if (!ki_buffer_reserve(&sample->text, 2 * (text.size + 1)))
        return ki_out_of_memory(err);
    ki_buffer_append(&sample->text, text.data, text.size);
    if (whole)
        ki_end_last_line(&sample->text, sample->dialect.newline);
    return KINGEST_OK;
}

kingest_status ki_sample_split(ki_sample *sample, const ki_dialect *dialect, ki_span text,
                               bool whole, kingest_error *err) {
    sample->dialect = *dialect;
    KI_TRY(copy_text(sample, text, whole, err));
    const char *data = sample->text.data;
    ki_record_parser parser = {dialect, data, sample->text.size, .last = whole};
    for (size_t at = 0, next; at < parser.size && sample->count < MOST_RECORDS; at = next) {
        size_t first = sample->marks.size / sizeof(uint32_t);
        ki_record_end end = ki_record_parse(&parser, at, &sample->marks, &next);
        if (end == KI_RECORD_CUT)
            break;
        ki_sample_record *r = KI_ADD(sample->records, sample->count);
        if (!r || sample->marks.failed)
            return ki_out_of_memory(err);
        *r = (ki_sample_record){at, next, first, 1, 1, .broken = true};
        if (end == KI_RECORD_WHOLE) {
            const uint32_t *marks = (const uint32_t *)sample->marks.data + first;
            r->broken = false;
            r->filled = r->fields = sample->marks.size / sizeof(uint32_t) - first - 1;

            while (r->filled && !ki_sample_cell(sample, sample->count - 1, r->filled - 1).size)
                r->filled--;
            sample->quotes_fail_trial |= ki_record_fails_trial(dialect, data, marks, r->fields);
        }
        sample->quotes_fail_trial |= r->broken && dialect->quote_on_trial;
    }
    return KINGEST_OK;
}

void ki_sample_free(ki_sample *sample) {
    ki_buffer_free(&sample->text);
    ki_buffer_free(&sample->marks);
    free(sample->records);
}
