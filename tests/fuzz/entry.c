#include "fuzz.h"

#include "column/decimal.h"
#include "support/scratch.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enter_scratch_folder();
    ki_decimal_prepare();
    char *input = calloc(size + 1, 1);
    assert_non_null(input);
    if (input && size)
        fuzz_one(memcpy(input, bytes, size), size);
    free(input);
    return 0;
}
