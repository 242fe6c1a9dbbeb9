#include "support/check.h"

#include <stdio.h>
#include <time.h>

#include "column/print.h"
#include "column/quick.h"

static bool micros_of(ki_span text, int64_t *micros) {
    ki_moment moment;
    if (!ki_moment_parse(text, &moment) || !ki_moment_days(&moment, false, micros))
        return false;
    *micros = *micros * KI_MICROS_PER_DAY + moment.micros;
    return true;
}

static void the_calendar_agrees_with_libc(void **state) {
    (void)state;
    for (int year = 1; year <= 9999; year += year < 1890 || year > 2110 ? 37 : 1) {
        for (int month = 1; month <= 12; month++) {
            for (int day = 1; day <= 32; day++) {
                struct tm fields = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
                int64_t seconds = timegm(&fields), days = 0;
                bool exists =
                    ki_days_from_civil((unsigned)year, (unsigned)month, (unsigned)day, &days);
                assert_int_equal(exists, fields.tm_mday == day);
                assert_true(!exists || days * 86400 == seconds);
            }
        }
    }
}

static void spellings_mean_the_same(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"2024/01/31", "2024-01-31T00:00:00"},
        {"31.01.2024 7:05", "2024-01-31T07:05:00"},
        {"31 Jan 2024 12:00 AM", "2024-01-31T00:00:00"},
        {"31-JAN-2024 12:30:01pm", "2024-01-31T12:30:01"},
        {"September 3, 2024", "2024-09-03T00:00:00"},
        {"2024-01-31T00:00:00.1234560+02", "2024-01-30T22:00:00.123456"},
        {"1969-12-31 23:59:59.5 -0130", "1970-01-01T01:29:59.500000"},
        {"0001-01-01 00:00:00.25 UTC", "0001-01-01T00:00:00.250000"},
        {"2024-01-31 24:00", NULL},
        {"2024-01-31 13:00 PM", NULL},
        {"2024-01-31 10:00:00.0000001", NULL},
        {"2023-02-29", NULL},
        {"31/01/24", NULL},
        {"31 Janu 2024", NULL},
        {"2024-01-31 ", NULL},
    };
    for (size_t i = 0; i < KI_COUNT(cases); i++) {
        ki_value value = {0};
        char text[KI_LONGEST_VALUE];
        assert_int_equal(micros_of(ki_span_of(cases[i][0]), &value.integer), cases[i][1] != NULL);
        if (cases[i][1] && ki_print_value(KI_TIMESTAMP, value, text))
            assert_string_equal(text, cases[i][1]);
    }
}

static void the_quick_reader_agrees_with_the_full_one(void **state) {
    (void)state;
    uint64_t seed = 1;
    size_t taken = 0;
    for (int i = 0; i < 200000; i++) {
        char text[64] = {0};
        int64_t seconds = (int64_t)random_below(&seed, 300000000000) - 62135596800, quick, full = 0;
        size_t size =
            ki_print_value(KI_TIMESTAMP, (ki_value){seconds * KI_MICROS_PER_SECOND}, text);
        if (i % 2)
            text[random_below(&seed, size)] =
                (char)(i % 4 == 1 ? '0' + random_below(&seed, 11) : random_next(&seed));
        bool read = ki_quick_timestamp(text, size, false, &quick);
        assert_true(read || i % 2);
        if (read && ++taken) {
            assert_true(micros_of((ki_span){text, size}, &full));
            assert_int_equal(quick, full);
        }
    }
    assert_true(taken > 110000);
}

/* %n takes any white space, or none, and leaves the whole format to strptime(). */
static void plain_formats_are_read_as_libc_reads_them(void **state) {
    (void)state;
    static const char *const formats[][2] = {{"%Y%m%d%H%M%S", "20240131235958"},
                                             {"%d/%m/%Y %H:%M", "1/12/2024 9:05"},
                                             {"%m-%d %S %f %Y", "10-3 07 25 1999"}};
    uint64_t seed = 2;
    size_t taken = 0;
    for (int i = 0; i < 60000; i++) {
        char text[32], slow[32];
        const char *format = formats[i % 3][0];
        ki_span cell = {text, (size_t)snprintf(text, sizeof text, "%s", formats[i % 3][1])};
        (void)snprintf(slow, sizeof slow, "%%n%s", format);
        for (int changes = 0; changes < 2; changes++)
            text[random_below(&seed, cell.size)] = "0123456789 \t/"[random_below(&seed, 13)];
        ki_moment found, expected;
        bool read = ki_moment_parse_as(cell, format, &found);
        assert_int_equal(read, ki_moment_parse_as(cell, slow, &expected));
        taken += read;
        assert_true(!read || (found.year == expected.year && found.month == expected.month &&
                              found.day == expected.day && found.micros == expected.micros));
    }
    assert_true(taken > 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_calendar_agrees_with_libc),
        cmocka_unit_test(spellings_mean_the_same),
        cmocka_unit_test(the_quick_reader_agrees_with_the_full_one),
        cmocka_unit_test(plain_formats_are_read_as_libc_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
