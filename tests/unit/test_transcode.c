#include "base/text.h"
#include "source/transcode.h"
#include "support/check.h"
#include "support/memory.h"

static kingest_error err;

static kingest_status transcode(const char *encoding, ki_span input, size_t step, ki_buffer *out) {
    ki_source *inner = memory_source(input.data, input.size, step), *text = NULL;
    out->size = 0;
    kingest_status status = ki_transcode_open(inner, encoding, "t.csv", &text, &err);
    if (status == KINGEST_OK)
        status = read_all(text, step ? step : KI_MIB, out, &err);
    ki_source_free(text);
    ki_source_free(inner);
    return status;
}

static void characters_survive_any_split(void **state) {
    (void)state;
    static const struct {
        const char *encoding;
        ki_span input;
        const char *text;
    } samples[] = {
        {"windows-1252", {"caf\xE9 \x80\n", 7}, "café €\n"},
        {"utf-16",
         {"\xFF\xFE"
          "a\0\x3D\xD8\x00\xDE\n\0",
          10},
         "a😀\n"},
        {"shift_jis", {"\x93\xFA\x96\x7B", 4}, "日本"},
        {"windows-1258", {"a", 1}, "a"}, /* held back, in case an accent follows */
        {"latin1", {"", 0}, ""},
    };
    ki_buffer out = {0};
    for (size_t i = 0; i < KI_COUNT(samples); i++)
        for (size_t step = 0; step < 5; step++) {
            assert_ok(transcode(samples[i].encoding, samples[i].input, step, &out));
            assert_string_equal(ki_buffer_string(&out), samples[i].text);
        }
    ki_buffer_free(&out);
}

static void an_undefined_byte_is_placed_by_its_line(void **state) {
    (void)state;
    ki_buffer input = {0}, out = {0};
    for (int line = 1; line <= 50000; line++)
        ki_buffer_text(&input, "\x80\x80\x80\n");
    ki_buffer_text(&input, "a\x81");
    assert_int_equal(transcode("cp1252", (ki_span){input.data, input.size}, 0, &out),
                     KINGEST_EDATA);
    assert_non_null(strstr(err.message, "t.csv: line 50001 is not valid cp1252"));
    assert_non_null(strstr(err.message, "--encoding"));
    assert_int_equal(out.size, 50000 * strlen("€€€\n") + 1);

    assert_int_equal(transcode("utf-16le", (ki_span){"\r\0a", 3}, 1, &out), KINGEST_EDATA);
    assert_non_null(strstr(err.message, "line 2"));
    ki_buffer_free(&input);
    ki_buffer_free(&out);
}

static void only_plain_names_of_encodings_pass(void **state) {
    (void)state;
    const char *names[] = {"klingon", "", "ascii//IGNORE"};
    for (size_t i = 0; i < KI_COUNT(names); i++)
        assert_int_equal(transcode(names[i], ki_span_of("a"), 0, &(ki_buffer){0}), KINGEST_EUSAGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_survive_any_split),
        cmocka_unit_test(an_undefined_byte_is_placed_by_its_line),
        cmocka_unit_test(only_plain_names_of_encodings_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
