#include "base/buffer.h"
#include "source/select.h"
#include "source/walk.h"
#include "support/check.h"

static void globs_name_runs_of_whole_parts(void **state) {
    (void)state;
    const char *path = "all/data/train [1].csv.gz";
    const char *matching[] = {"*",         "*.csv",    "*.gz",          "data",
                              "data/",     "./all",    "all/data",      "data/*",
                              "all/*.csv", "**/*.csv", "train [1].csv", "train \\[?].csv.gz",
                              path};
    const char *others[] = {"", "train", "rain*", "dat", "all/train*", "*.CSV", "csv.gz", "/data"};
    for (size_t i = 0; i < KI_COUNT(matching); i++)
        if (!ki_member_matches(matching[i], path))
            fail_msg("%s should match", matching[i]);
    for (size_t i = 0; i < KI_COUNT(others); i++)
        if (ki_member_matches(others[i], path))
            fail_msg("%s should not match", others[i]);
    assert_true(ki_member_matches("/tmp/*.csv", "/tmp/a.csv"));
    assert_true(ki_member_matches("./d/a.csv", "./d/a.csv"));
    assert_true(ki_member_matches("train", "train.zip/a.csv"));
    assert_true(ki_member_matches_any((kingest_strings){matching, 2}, path));
    assert_false(ki_member_matches_any((kingest_strings){others, KI_COUNT(others)}, path));
}

static void packing_extensions_come_off(void **state) {
    (void)state;
    assert_int_equal(ki_unpacked_length("train.csv.gz"), strlen("train.csv"));
    assert_int_equal(ki_unpacked_length("data.TAR.zst"), strlen("data"));
    assert_int_equal(ki_unpacked_length("a.zip/b.csv"), strlen("a.zip/b.csv"));
    assert_int_equal(ki_unpacked_length("d/.gz"), strlen("d/.gz"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globs_name_runs_of_whole_parts),
        cmocka_unit_test(packing_extensions_come_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
