#include "fuzz.h"

#include <sys/prctl.h>

#include "column/decimal.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    (void)prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* clearing huge pages would take all the time */
    ki_decimal_prepare();
    char *input = calloc(size + 1, 1);
    assert_non_null(input);
    if (input && size)
        fuzz_one(memcpy(input, bytes, size), size);
    free(input);
    return 0;
}
