/* Stands in for libFuzzer: runs a target on each file named, and on seeded mutations of it. */
#include "fuzz.h"

#include "base/files.h"

#define MUTATIONS 100

static void replay(void **state) {
    for (char **path = *state; *path; path++) {
        kingest_error err;
        ki_buffer input = {0};
        assert_ok(ki_read_file(*path, KI_MIB, &input, &err));
        print_message("%s\n", *path);
        uint8_t *bytes = (uint8_t *)input.data;
        LLVMFuzzerTestOneInput(bytes, input.size);
        for (uint64_t seed = 1, round = 0; round < MUTATIONS && input.size; round++) {
            size_t at = random_below(&seed, input.size);
            uint8_t before = bytes[at];
            bytes[at] =
                round % 2 ? (uint8_t)random_next(&seed) : bytes[random_below(&seed, input.size)];
            LLVMFuzzerTestOneInput(bytes, round % 8 ? input.size : at);
            bytes[at] = before;
        }
        ki_buffer_free(&input);
    }
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(replay, arguments + 1)};
    return count < 2 || cmocka_run_group_tests(tests, NULL, NULL);
}
