#include "support/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "column/number.h"
#include "column/print.h"
#include "support/check.h"
#include "support/scans.h"

enum { LANES_KINDS = KI_LANES_LONG_REAL + 1 };

uint64_t bits_of(double real) {
    return (ki_value){.real = real}.bits;
}

void assert_rounds_as_libc(const char *text) {
    ki_number number;
    double real;
    if (!ki_number_parse(ki_span_of(text), '.', &number))
        fail_msg("%s is a number", text);
    const double expected[] = {strtof(text, NULL), strtod(text, NULL)};
    for (int wide = 0; wide < 2; wide++) {
        bool fits = ki_number_to_real(&number, wide ? KI_FLOAT64 : KI_FLOAT32, &real);
        if (fits == !!isinf(expected[wide]) || bits_of(real) != bits_of(expected[wide]))
            fail_msg("%s gave %a, not %a", text, real, expected[wide]);
    }
}

void assert_plain_integer(ki_span cell, int64_t value) {
    char printed[KI_LONGEST_VALUE];
    (void)snprintf(printed, sizeof printed, "%" PRId64, value);
    if (!ki_span_equal(cell, ki_span_of(printed)))
        fail_msg("%.*s gave %s", (int)cell.size, cell.data, printed);
}

void assert_plain_real(ki_span cell, ki_value value) {
    char *text = ki_format("%.*s", (int)cell.size, cell.data), *end;
    ki_number number;
    if (bits_of(strtod(text, &end)) != value.bits || end != text + cell.size ||
        !ki_number_parse(cell, '.', &number) || number.leading_zero || number.plus)
        fail_msg("%s gave %a", text, value.real);
    free(text);
}

void assert_lanes_right(const ki_cells *cells, size_t *taken) {
    ki_value *values = calloc(cells->count + 1, sizeof *values);
    for (size_t i = 0; values && i < (size_t)LANES_KINDS * best_kernel(); i++) {
        ki_lanes_kind kind = (ki_lanes_kind)(i % LANES_KINDS);
        ki_kernel kernel = (ki_kernel)(KI_KERNEL_SIMD + i / LANES_KINDS);
        size_t count = ki_lanes_read(kernel, kind, cells, 0, '.', values);
        for (size_t k = 0; k < count; k++, taken[kind]++) {
            if (kind <= KI_LANES_LONG_INTEGER)
                assert_plain_integer(ki_cell_text(cells, k), values[k].integer);
            else
                assert_plain_real(ki_cell_text(cells, k), values[k]);
        }
    }
    free(values);
}
