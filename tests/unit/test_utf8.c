#include "support/check.h"

#include <iconv.h>

#include "base/buffer.h"
#include "base/utf8.h"

enum { LONGEST = 1200 };

static size_t valid_length_by_iconv(iconv_t judge, char *text, size_t size) {
    char wide[4 * LONGEST], *from = text, *to = wide;
    size_t room = sizeof wide;
    (void)iconv(judge, &from, &size, &to, &room);
    return (size_t)(from - text);
}

static void validation_agrees_with_iconv(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "a", "plain text, ", "é", "€", "\xED\x9F\xBF", "😀", "\xF4\x8F\xBF\xBF", "\xE0\xA0\x80"};
    static const uint8_t edges[] = {0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1,
                                    0xC2, 0xE0, 0xED, 0xF0, 0xF4, 0xF5, 0xFF, 'x'};
    iconv_t judge = iconv_open("UTF-32LE", "UTF-8");
    uint64_t seed = 1;
    size_t invalid = 0;
    for (int round = 0; round < 20000; round++) {
        char text[LONGEST], *to = text;
        size_t size = random_below(&seed, LONGEST - 16), kinds = round % 3 ? KI_COUNT(pieces) : 2;
        while (to < text + size)
            to = stpcpy(to, pieces[random_below(&seed, kinds)]);
        if (size && round % 2)
            text[random_below(&seed, size)] = (char)edges[random_below(&seed, sizeof edges)];
        size_t expected = valid_length_by_iconv(judge, text, size), count = 0;
        assert_int_equal(ki_utf8_valid_length(text, size), expected);
        invalid += expected < size;
        for (size_t i = 0; i < size; i++)
            count += text[i] == 'a';
        assert_int_equal(ki_count_byte(text, size, 'a'), count);
    }
    assert_in_range(invalid, 5000, 15000);
    iconv_close(judge);
}

static void counting_does_not_wrap(void **state) {
    (void)state;
    static char text[100001];
    memset(text, '\n', sizeof text);
    assert_int_equal(ki_count_byte(text, sizeof text, '\n'), sizeof text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(validation_agrees_with_iconv),
        cmocka_unit_test(counting_does_not_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
