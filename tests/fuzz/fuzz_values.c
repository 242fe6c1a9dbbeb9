/* Each line as a cell: numbers against strtod(), dates against timegm(), and the fast readers. */
#include "fuzz.h"

#include <time.h>

#include "column/lanes.h"
#include "column/moment.h"
#include "column/number.h"
#include "column/quick.h"
#include "support/numbers.h"
#include "support/scans.h"

#define MOST_CELLS 16

static void check_number(ki_span cell) {
    ki_number number;
    int64_t integer;
    double real;
    if (ki_number_parse(cell, ',', &number)) {
        (void)ki_number_to_integer(&number, &integer);
        (void)ki_number_to_real(&number, KI_FLOAT64, &real);
    }
    if (!ki_number_parse(cell, '.', &number) || number.grouped || number.infinite)
        return;
    char *text = ki_format("%.*s", (int)cell.size, cell.data);
    assert_rounds_as_libc(text);
    if (ki_number_to_integer(&number, &integer))
        assert_true(strtold(text, NULL) == (long double)integer);
    free(text);
}

static void check_moment(ki_span cell) {
    ki_moment moment;
    int64_t days;
    (void)ki_moment_parse_epoch(cell, &moment);
    (void)ki_moment_parse_as(cell, "%d/%m/%y %H:%M:%S.%f %z", &moment);
    if (!ki_moment_parse(cell, &moment) || !ki_moment_days(&moment, false, &days))
        return;
    struct tm civil = {
        .tm_year = moment.year - 1900, .tm_mon = moment.month - 1, .tm_mday = moment.day};
    assert_int_equal(timegm(&civil), days * 86400);
    assert_int_equal(civil.tm_mday, moment.day);
}

static void check_quick_readers(ki_span cell) {
    ki_value value;
    if (ki_quick_integer(cell.data, cell.size, 19, &value.integer))
        assert_plain_integer(cell, value.integer);
    if (ki_quick_real(cell.data, cell.size, '.', false, &value))
        assert_plain_real(cell, value);
    if (ki_quick_scientific(cell.data, cell.size, '.', &value))
        assert_plain_real(cell, value);
    for (int utc = 0; utc < 2; utc++) {
        ki_moment moment = {0};
        int64_t days = 0;
        if (!ki_quick_timestamp(cell.data, cell.size, utc, &value.integer))
            continue;
        assert_true(ki_moment_parse(cell, &moment) && ki_moment_days(&moment, false, &days));
        assert_int_equal(moment.zoned, utc);
        assert_int_equal(value.integer, days * KI_MICROS_PER_DAY + moment.micros);
    }
}

void fuzz_one(char *input, size_t size) {
    ki_buffer text = {0}; /* for its slack */
    ki_buffer_append(&text, input, size + 1);
    ki_cell spans[MOST_CELLS];
    ki_cells cells = {text.data, spans, 0};
    for (size_t at = 0, length; at < size && cells.count < MOST_CELLS; at += length + 1) {
        length = strcspn(input + at, "\n");
        spans[cells.count++] = (ki_cell){(uint32_t)at, (uint32_t)length};
        ki_span cell = {text.data + at, length};
        if (!length)
            continue;
        check_number(cell);
        check_moment(cell);
        check_quick_readers(cell);
    }
    if (best_kernel() != KI_KERNEL_SCALAR)
        assert_lanes_right(&cells, (size_t[KI_LANES_LONG_REAL + 1]){0});
    ki_buffer_free(&text);
}
