/* Every way of reading a number, against the C library. */
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "column/number.h"
#include "column/print.h"
#include "column/quick.h"
#include "support/numbers.h"
#include "support/scans.h"

static char *add_digits(char *to, size_t count, uint64_t *seed) {
    size_t style = random_below(seed, 4); /* runs of 0 and 9 lie near the hard cases */
    while (count--)
        *to++ = (char)(style < 2 && random_below(seed, 8) ? "09"[style]
                                                          : '0' + (int)random_below(seed, 10));
    *to = '\0';
    return to;
}

static void hard_decimals_round_correctly(void **state) {
    (void)state;
    static const char *const texts[] = {
        "9007199254740993",
        "9007199254740993.0000000000000000000001",
        "9007199254740995",
        "1e23",
        "8.5e22",
        "4.9e-324",
        "2.4703282292062327e-324",
        "2.4703282292062328e-324",
        "2.2250738585072011e-308",
        "1.7976931348623157e308",
        "1.7976931348623159e308",
        "1e-400",
        "-0.0",
        "0e999999999999",
        "1.00000005960464477539062500001",
        "3.4028235677973366e38",
        ".5",
        "5.",
    };
    for (size_t i = 0; i < KI_COUNT(texts); i++)
        assert_rounds_as_libc(texts[i]);
}

static void random_decimals_round_correctly(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        char text[128], *to = add_digits(text, 1 + random_below(&seed, 20), &seed);
        *to++ = '.';
        to = add_digits(to, random_below(&seed, 25), &seed);
        if (i % 2)
            (void)snprintf(to, 16, "e%d", (int)random_below(&seed, 700) - 360);
        assert_rounds_as_libc(text);
    }
}

static void points_between_doubles_round_correctly(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        double low = fabs((ki_value){.bits = random_next(&seed)}.real);
        if (!(low < 1e308))
            continue;
        char text[1200];
        long double middle = ((long double)low + nextafter(low, INFINITY)) / 2;
        (void)snprintf(text, sizeof text, "%.*Le", i % 50 ? 16 + i % 6 : 1000, middle);
        assert_rounds_as_libc(text);
    }
}

static void grouped_numbers_follow_their_mark(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double point, comma; /* NAN where it is no number */
    } cases[] = {
        {"1,088.73", 1088.73, NAN},
        {"1.299,99", NAN, 1299.99},
        {"12,5", NAN, 12.5},
        {"1,250", 1250, 1.25},
        {"0,125", NAN, 0.125},
        {"1234,567", NAN, 1234.567},
        {"1,23,456", NAN, NAN},
        {"1.234.567", NAN, 1234567},
        {"1\u00A0234,75", NAN, 1234.75},
        {"-1\u202F234\u202F567.5", -1234567.5, NAN},
        {"1\u00A0234", 1234, 1234},
        {"1\u00A0234,567", NAN, 1234.567},
        {"1,234\u00A0567", NAN, NAN},
        {"12\u00A034", NAN, NAN},
        {"1\u00A0", NAN, NAN},
        {"1 234", NAN, NAN},
        {",", NAN, NAN},
        {"1,000e3", NAN, 1000},
        {"1e", NAN, NAN},
        {"--1", NAN, NAN},
    };
    for (size_t i = 0; i < KI_COUNT(cases); i++) {
        for (int comma = 0; comma < 2; comma++) {
            ki_number number;
            double real = NAN;
            if (ki_number_parse(ki_span_of(cases[i].text), ".,"[comma], &number))
                assert_true(ki_number_to_real(&number, KI_FLOAT64, &real));
            assert_int_equal(bits_of(real), bits_of(comma ? cases[i].comma : cases[i].point));
        }
    }
}

/* Mostly numbers of every length, now and then with a wrong byte, and followed by anything. */
static size_t random_cell(char *text, uint64_t *seed) {
    char *to = text;
    if (random_below(seed, 3) == 0)
        *to++ = '-';
    to = add_digits(to, random_below(seed, random_below(seed, 4) ? 5 : 21), seed);
    if (random_below(seed, 3)) {
        *to++ = '.';
        to = add_digits(to, random_below(seed, random_below(seed, 2) ? 6 : 24), seed);
    }
    size_t size = (size_t)(to - text);
    for (size_t i = size; i < size + 8; i++)
        text[i] = ",-.07\n"[random_below(seed, 6)];
    if (size && random_below(seed, 10) == 0)
        text[random_below(seed, size)] = (char)(random_below(seed, 2) ? random_next(seed) : '.');
    return size;
}

static void quick_readers_are_right_or_decline(void **state) {
    (void)state;
    uint64_t seed = 3;
    size_t integers = 0, reals = 0, exponents = 0;
    for (int i = 0; i < 300000; i++) {
        char text[128] = {0};
        ki_span cell = {text, random_cell(text, &seed)};
        ki_value value;
        if (cell.size && ki_quick_integer(text, cell.size, 19, &value.integer) && ++integers)
            assert_plain_integer(cell, value.integer);
        if (cell.size && ki_quick_real(text, cell.size, '.', false, &value) && ++reals)
            assert_plain_real(cell, value);
        cell.size += (size_t)sprintf(text + cell.size, "e%+0*d", 2 + i % 2, i % 201 - 100);
        if (ki_quick_scientific(text, cell.size, '.', &value) && ++exponents)
            assert_plain_real(cell, value);
    }
    assert_true(integers > 30000 && reals > 80000 && exponents > 80000);
}

static void lanes_are_right_or_decline(void **state) {
    (void)state;
    if (best_kernel() == KI_KERNEL_SCALAR)
        skip();
    enum { CELLS = 8, ROOM = 64 };
    uint64_t seed = 4;
    size_t taken[KI_LANES_LONG_REAL + 1] = {0};
    for (int i = 0; i < 200000; i++) {
        char text[CELLS * ROOM + KI_SLACK] = {0};
        ki_cell spans[CELLS];
        for (uint32_t k = 0; k < CELLS; k++)
            spans[k] = (ki_cell){k * ROOM, (uint32_t)random_cell(text + (size_t)k * ROOM, &seed)};
        assert_lanes_right(&(ki_cells){text, spans, CELLS}, taken);
    }
    assert_true(taken[0] > 20000 && taken[1] > 25000 && taken[2] > 50000 && taken[3] > 100000);
}

static void lanes_round_points_between_doubles(void **state) {
    (void)state;
    enum { CELLS = 8, ROOM = 32 };
    uint64_t seed = 6;
    size_t taken[KI_LANES_LONG_REAL + 1] = {0};
    for (int i = 0; i < 20000; i++) {
        char text[CELLS * ROOM + KI_SLACK] = {0};
        ki_cell spans[CELLS];
        for (uint32_t k = 0; k < CELLS; k++) {
            double low = ldexp((double)(random_next(&seed) >> 11), -34 - i % 24);
            long double middle = ((long double)low + nextafter(low, INFINITY)) / 2;
            (void)snprintf(text + (size_t)k * ROOM, ROOM, "%.22Lf", middle);
            spans[k] = (ki_cell){k * ROOM, 17 + (uint32_t)random_below(&seed, 8)};
        }
        assert_lanes_right(&(ki_cells){text, spans, CELLS}, taken);
    }
    assert_true(taken[KI_LANES_LONG_REAL] > 100000 || best_kernel() == KI_KERNEL_SCALAR);
}

static void integers_print_back(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 10000; i++) {
        ki_value value = {.bits = i ? random_next(&seed) >> random_below(&seed, 64)
                                    : (uint64_t)1 << 63};
        char text[KI_LONGEST_VALUE];
        ki_span printed = {text, ki_print_value(KI_INT64, value, text)};
        assert_plain_integer(printed, value.integer);
        ki_number number;
        int64_t parsed = 0;
        assert_true(ki_number_parse(printed, '.', &number) &&
                    ki_number_to_integer(&number, &parsed));
        assert_int_equal(parsed, value.integer);
    }
}

int main(void) {
    ki_decimal_prepare();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_decimals_round_correctly),
        cmocka_unit_test(random_decimals_round_correctly),
        cmocka_unit_test(points_between_doubles_round_correctly),
        cmocka_unit_test(grouped_numbers_follow_their_mark),
        cmocka_unit_test(quick_readers_are_right_or_decline),
        cmocka_unit_test(lanes_are_right_or_decline),
        cmocka_unit_test(lanes_round_points_between_doubles),
        cmocka_unit_test(integers_print_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
