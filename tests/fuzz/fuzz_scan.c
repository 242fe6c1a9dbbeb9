/* The SIMD scanner against the reference parser, at any block size. */
#include "fuzz.h"

#include "support/scans.h"

/* The first three bytes choose the layout, the block size and the dialect. */
void fuzz_one(char *input, size_t size) {
    if (size < 3)
        return;
    unsigned char bits = (unsigned char)input[0];
    size_t columns = 1 + (bits & 3), fields = columns + !!(bits & 4);
    ki_layout layout = {.dialect = some_dialect((unsigned char)input[2]),
                        .names.count = columns,
                        .usual_fields = fields,
                        .most_fields = fields,
                        .data_line = 1};
    ki_buffer_text(&layout.header, columns == 2 ? "h,h" : "");
    ki_span text = {input + 3, size - 3};
    bool pad = bits & 128;
    char *expected = describe_scan(text, &layout, KI_KERNEL_SCALAR, pad, size);
    const size_t block_sizes[] = {size, 1 + (unsigned char)input[1]};
    for (ki_kernel kernel = KI_KERNEL_SIMD; kernel <= best_kernel(); kernel++)
        for (size_t i = 0; i < KI_COUNT(block_sizes); i++) {
            char *found = describe_scan(text, &layout, kernel, pad, block_sizes[i]);
            assert_string_equal(found, expected);
            free(found);
        }
    free(expected);
    ki_buffer_free(&layout.header);
}
