/* The SIMD scanner against the reference parser, on text that is often not valid CSV. */
#include "support/check.h"

#include <stdlib.h>

#include "support/memory.h"
#include "support/scans.h"

enum { MOST_COLUMNS = 4 };

static ki_layout two_columns(void) {
    return (ki_layout){.dialect = {",", 1, .quote = '"', .newline = '\n'},
                       .names.count = 2,
                       .usual_fields = 2,
                       .most_fields = 2,
                       .data_line = 1};
}

static void both_read_known_text(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a,\"b,\"\"c\"\"\"\r\n\"\",d", "\"a\"\"\"|\"b,\\\"c\\\"\"\"d\"||0"},
        {"5'10\",x\n\n,\n1,2\n,\n", "\"5'10\\\"\"\"\"\"1\"|\"x\"\"\"\"2\"||0"},
        {"\"a\nb\"c,d\n1,2\n",
         "\"b\\\"c\"\"1\"|\"d\"\"2\"|[1:text after a closing quote\"\\\"a\"|0"},
        {"1\n\"2,3\n4,5\n",
         "\"4\"|\"5\"|[1:1 field, expected 2\"1\"[2:a quote that is never closed\"\\\"2,3\"|0"},
    };
    ki_layout layout = two_columns();
    for (size_t i = 0; i < 2 * KI_COUNT(cases); i++) {
        char *found = describe_scan(ki_span_of(cases[i / 2][0]), &layout,
                                    i % 2 ? best_kernel() : KI_KERNEL_SCALAR, false, 100);
        assert_string_equal(found, cases[i / 2][1]);
        free(found);
    }
}

static void random_text(const ki_layout *layout, uint64_t *seed, ki_buffer *out) {
    static const char *const fields[] = {
        "",
        "",
        " ",
        "1",
        "h",
        "\"\"",
        "\"a,b\"",
        "\"a\"\"\nb\"",
        "5'1\" \"\"",
        "\"a\\\"\\\\\"",
        "a\\,\\\n",
        " \"x\"",
        "a field that is long enough to cross from one mask of 64 bytes to the next"};
    static const char *const noise[] = {"\"", "\",\"",  "\r",   "\r\r", "\n",
                                        ",",  " ",      "\"\r", "\r\n", "\xEF\xBB\xBF",
                                        "\\", "\\\\\\", "\t",   ";"};
    size_t calm = 1 + random_below(seed, 60);
    for (size_t rows = random_below(seed, 60); rows; rows--) {
        for (size_t i = 0; i < layout->usual_fields; i++) {
            ki_buffer_text(out, i ? layout->dialect.delimiter : "");
            ki_buffer_text(
                out, i < layout->names.count ? fields[random_below(seed, KI_COUNT(fields))] : "");
            if (!random_below(seed, calm))
                ki_buffer_text(out, noise[random_below(seed, KI_COUNT(noise))]);
        }
        ki_buffer_text(out, layout->dialect.newline == '\r' ? "\r"
                            : random_below(seed, 3)         ? "\n"
                                                            : "\r\n");
    }
    out->size -= out->size && random_below(seed, 2);
}

static void kernels_and_block_sizes_agree(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        size_t columns = 1 + random_below(&seed, MOST_COLUMNS), fields = columns + (round % 5 == 0);
        ki_layout layout = {.dialect = some_dialect((unsigned)random_below(&seed, 256)),
                            .names.count = columns,
                            .usual_fields = fields,
                            .most_fields = fields,
                            .data_line = 1};
        ki_buffer text = {0};
        ki_buffer_text(&layout.header, columns == 2 ? "h,h" : "");
        random_text(&layout, &seed, &text);
        ki_span span = {ki_buffer_string(&text), text.size};
        bool pad = round % 3 == 0;
        char *expected = describe_scan(span, &layout, KI_KERNEL_SCALAR, pad, 100000);
        assert_true(layout.dialect.quote_on_trial || strcmp(expected, "refused") != 0);
        const size_t sizes[] = {100000, 1 + random_below(&seed, 300), 1 + random_below(&seed, 20)};
        for (size_t i = 0; i < KI_COUNT(sizes) * (best_kernel() + 1); i++) {
            ki_kernel kernel = (ki_kernel)(i / KI_COUNT(sizes));
            char *found = describe_scan(span, &layout, kernel, pad, sizes[i % KI_COUNT(sizes)]);
            assert_string_equal(found, expected);
            free(found);
        }
        free(expected);
        ki_buffer_free(&text);
        ki_buffer_free(&layout.header);
    }
}

/* Bad rows take far more memory than their text, and a late split cannot stop at them. */
static void only_blocks_of_few_records_are_split_late(void **state) {
    (void)state;
    enum { BLOCK = 256 * 1024 };
    for (size_t length = 2; length <= 32; length *= 16) {
        ki_buffer text = {0};
        while (text.size < (size_t)2 * BLOCK)
            ki_buffer_printf(&text, "%0*d\n", (int)length - 1, 0);
        ki_layout layout = two_columns();
        ki_csv_reader reader = {memory_source(text.data, text.size, BLOCK),
                                &layout,
                                "test",
                                best_kernel(),
                                .defers = true,
                                .first_rows = 1000};
        ki_block block = {0};
        kingest_error err;
        assert_ok(ki_csv_next(&reader, BLOCK, &block, &err));
        assert_int_equal(block.unsplit > 0, length > 2 && best_kernel() != KI_KERNEL_SCALAR);
        assert_ok(ki_csv_split_late(&reader, &block, &err));
        assert_in_range(ki_block_bad_rows(&block), 1, BLOCK / 16);
        ki_source_free(reader.source);
        ki_csv_reader_free(&reader);
        ki_block_free(&block);
        ki_buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_read_known_text),
        cmocka_unit_test(kernels_and_block_sizes_agree),
        cmocka_unit_test(only_blocks_of_few_records_are_split_late),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
