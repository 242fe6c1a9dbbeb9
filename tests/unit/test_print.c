/* The printers, against the C library. */
#include "support/check.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "column/moment.h"
#include "column/print.h"

static const char *printed(ki_type type, ki_value value) {
    static char text[KI_LONGEST_VALUE];
    size_t length = ki_print_value(type, value, text);
    assert_int_equal(length, strlen(text));
    return text;
}

static double read_as(ki_type type, const char *text) {
    return type == KI_FLOAT32 ? strtof(text, NULL) : strtod(text, NULL);
}

static int significant_digits(const char *text) {
    int count = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        zeros += *text == '0';
        if (*text > '0') {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

static void assert_shortest(ki_type type, double real) {
    if (!isfinite(real) || real == 0)
        return;
    const char *text = printed(type, (ki_value){.real = real});
    int digits = significant_digits(text);
    char nearest[320], shorter[320];
    (void)snprintf(nearest, sizeof nearest, "%.*g", digits, real);
    (void)snprintf(shorter, sizeof shorter, "%.*g", digits - 1, real);
    if (read_as(type, text) != real || !strpbrk(text, ".e"))
        fail_msg("%a is not %s", real, text);
    if (digits > 1 && read_as(type, shorter) == real)
        fail_msg("%s is shorter than %s", shorter, text);
    if (read_as(type, nearest) == real && strtold(nearest, NULL) != strtold(text, NULL))
        fail_msg("%s is nearer than %s", nearest, text);
    if (type == KI_FLOAT32)
        assert_true(ki_float32_as_printed((float)real) == strtod(text, NULL));
}

static void floats_are_shortest_and_read_back(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 30000; i++) {
        ki_value value = {.bits = random_next(&seed) >> (i % 50 ? 0 : random_below(&seed, 64))};
        float narrow;
        memcpy(&narrow, &value, sizeof narrow);
        assert_shortest(KI_FLOAT64, value.real);
        assert_shortest(KI_FLOAT32, narrow);
        char text[64];
        (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", value.bits >> random_below(&seed, 64),
                       (int)random_below(&seed, 60) - 30);
        assert_shortest(KI_FLOAT64, strtod(text, NULL));
        assert_shortest(KI_FLOAT32, strtof(text, NULL));
    }
    for (int power = -1074; power < 1024; power++) {
        assert_shortest(KI_FLOAT64, ldexp(1, power));
        assert_shortest(KI_FLOAT64, nextafter(ldexp(1, power), 0));
        assert_shortest(KI_FLOAT32, ldexpf(1, power));
    }
    assert_shortest(KI_FLOAT32, 1e23F); /* midway between two doubles */
}

static void floats_are_laid_out_as_in_python(void **state) {
    (void)state;
    static const char *const texts[] = {
        "0.0",   "-0.0",    "1.0",    "-12.5", "0.0001", "1e-05", "1000000000000000.0",
        "1e+16", "1.5e+23", "5e-324", "inf",   "-inf",   "nan",   "1.7976931348623157e+308",
    };
    for (size_t i = 0; i < KI_COUNT(texts); i++)
        assert_string_equal(printed(KI_FLOAT64, (ki_value){.real = strtod(texts[i], NULL)}),
                            texts[i]);
    assert_string_equal(printed(KI_FLOAT32, (ki_value){.real = 0.1F}), "0.1");
    assert_string_equal(printed(KI_FLOAT32, (ki_value){.real = FLT_MAX}), "3.4028235e+38");
}

static void times_agree_with_gmtime(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 30000; i++) {
        time_t seconds = (time_t)random_below(&seed, 315537897600) - 62135596800;
        int micros = i % 2 ? (int)random_below(&seed, KI_MICROS_PER_SECOND) : 0;
        struct tm at;
        char expected[96];
        assert_non_null(gmtime_r(&seconds, &at));
        (void)snprintf(expected, sizeof expected, "%04d-%02d-%02dT%02d:%02d:%02d.%06d",
                       at.tm_year + 1900, at.tm_mon + 1, at.tm_mday, at.tm_hour, at.tm_min,
                       at.tm_sec, micros);
        expected[micros ? 26 : 19] = '\0';
        assert_string_equal(
            printed(KI_TIMESTAMP, (ki_value){seconds * KI_MICROS_PER_SECOND + micros}), expected);
    }
}

static void sums_pass_64_bits(void **state) {
    (void)state;
    char text[KI_LONGEST_VALUE];
    *ki_print_wide((__int128)INT64_MAX + 1, text) = '\0';
    assert_string_equal(text, "9223372036854775808");
    *ki_print_wide((__int128)INT64_MIN * INT64_MAX, text) = '\0';
    assert_string_equal(text, "-85070591730234615856620279821087277056");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_shortest_and_read_back),
        cmocka_unit_test(floats_are_laid_out_as_in_python),
        cmocka_unit_test(times_agree_with_gmtime),
        cmocka_unit_test(sums_pass_64_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
