/* The SIMD scanner against the reference parser, at any block size. */
#include "fuzz.h"

#include "support/scans.h"

/* The first byte chooses the layout, and the second the block size. */
void fuzz_one(char *input, size_t size) {
    if (size < 2)
        return;
    unsigned char bits = (unsigned char)input[0];
    size_t columns = 1 + (bits & 3), fields = columns + !!(bits & 4);
    ki_layout layout = {.dialect = {",", 1, .skip_space = bits & 8, .quote = bits & 16 ? 0 : '"',
                                    .newline = bits & 32 ? '\r' : '\n'},
                        .names.count = columns,
                        .usual_fields = fields,
                        .most_fields = fields,
                        .data_line = 1};
    ki_buffer_text(&layout.header, columns == 2 ? "h,h" : "");
    ki_span text = {input + 2, size - 2};
    bool pad = bits & 128;
    char *expected = describe_scan(text, &layout, KI_KERNEL_SCALAR, pad, size);
    const size_t block_sizes[] = {size, 1 + (unsigned char)input[1]};
    for (size_t i = 0; i < KI_COUNT(block_sizes); i++) {
        char *found = describe_scan(text, &layout, best_kernel(), pad, block_sizes[i]);
        assert_string_equal(found, expected);
        free(found);
    }
    free(expected);
    ki_buffer_free(&layout.header);
}
