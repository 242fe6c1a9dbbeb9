/* Files, folders, globs and pipes, in a scratch folder. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "support/walk_fixture.h"

static char scratch[64];
static ki_watch watch;
static ki_input input;
static kingest_error err;

static int enter_scratch(void **state) {
    (void)state;
    ki_watch_init(&watch, NULL);
    (void)snprintf(scratch, sizeof scratch, "/tmp/kingest-test-XXXXXX");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int leave_scratch(void **state) {
    ki_input_close(&input);
    ki_watch_destroy(&watch);
    return clean_up(state) || chdir("/") || ki_remove_tree(scratch, &err);
}

static void write_file(const char *path, const char *text) {
    char *folder = ki_format("./%.*s", (int)(ki_base_name(path) - path), path);
    assert_ok(ki_make_folders(folder, 0700, &err));
    assert_ok(ki_replace_file(path, text, strlen(text), 0600, &err));
    free(folder);
}

static void open_input(const char *spec) {
    ki_input_close(&input);
    assert_ok(ki_input_open_local(spec, &watch, &input, &err));
}

static void assert_gives(const char *spec, const char *name, const char *log) {
    open_input(spec);
    assert_int_equal(visit_input(&seen, &input), KINGEST_OK);
    assert_log(seen, log);
    assert_string_equal(input.name, name);
}

static void a_file_is_named_and_repeatable(void **state) {
    (void)state;
    write_file("d/train.csv.gz", "a\n");
    assert_gives("d/train.csv.gz", "train", "d/train.csv.gz=a\n;");
    assert_true(seen.last.named);
    assert_true(ki_input_repeatable(&input));
    assert_int_equal(visit_input(&seen, &input), KINGEST_OK);
    assert_log(seen, "d/train.csv.gz=a\n;");
}

static void a_folder_is_listed_in_natural_order(void **state) {
    (void)state;
    const char *paths[] = {"d/t_10.csv",           "d/t_2.csv",       "d/sub/caf\x82.csv",
                           "d/.hidden.csv",        "d/.git/x.csv",    "d/out/.kingest/lock",
                           "d/out/t/part.parquet", "d/__MACOSX/x.csv"};
    for (size_t i = 0; i < KI_COUNT(paths); i++)
        write_file(paths[i], "x");
    assert_int_equal(symlink("..", "d/sub/loop"), 0);
    assert_int_equal(symlink("nowhere", "d/dangling.csv"), 0);
    assert_int_equal(symlink("t_2.csv", "d/u.csv"), 0);
    assert_int_equal(mkfifo("d/pipe.csv", 0600), 0);
    const char *log = "sub/café.csv=x;t_2.csv=x;t_10.csv=x;u.csv=x;";
    assert_gives("d", "d", log);
    assert_gives("./d/sub/../", "d", log);
    assert_false(seen.last.named);
    assert_int_equal(seen.progress.bytes, 4);
    assert_int_equal(seen.progress.bytes_total, 4);
}

static void globs_keep_paths_as_typed(void **state) {
    (void)state;
    write_file("d/10.csv", "a");
    write_file("d/9.csv", "b");
    write_file("d/x/y/z.csv", "c");
    write_file("d/x/z.txt", "d");
    write_file("[1].csv", "e");
    assert_gives("d/*.csv", "d", "d/9.csv=b;d/10.csv=a;");
    assert_gives("d/**/*.csv", "d", "d/9.csv=b;d/10.csv=a;d/x/y/z.csv=c;");
    assert_gives("d/x/?", "x", "d/x/y/z.csv=c;");
    assert_gives("[1].csv", "[1]", "[1].csv=e;");
}

static void nothing_there_is_a_usage_error(void **state) {
    (void)state;
    assert_int_equal(ki_input_open_local("no.csv", &watch, &input, &err), KINGEST_EUSAGE);
    assert_string_equal(err.message, "cannot open no.csv: No such file or directory");
    assert_int_equal(ki_input_open_local("*.csv", &watch, &input, &err), KINGEST_EUSAGE);
    assert_string_equal(err.message, "no file matches *.csv");
}

static void a_change_between_walks_is_an_error(void **state) {
    (void)state;
    write_file("d/t.csv", "a");
    assert_gives("d/t.csv", "t", "d/t.csv=a;");
    write_file("d/t.csv", "ab");
    assert_int_equal(visit_input(&seen, &input), KINGEST_EDATA);
    assert_said(seen, "d/t.csv changed");

    assert_gives("d", "d", "t.csv=ab;");
    write_file("d/t.csv", "abc");
    assert_int_equal(visit_input(&seen, &input), KINGEST_OK);
    assert_log(seen, "t.csv!;");
    assert_said(seen, "d/t.csv changed");
}

static void a_change_during_a_read_is_an_error(void **state) {
    (void)state;
    write_file("t.csv", "abc");
    open_input("t.csv");
    ki_source *source;
    assert_ok(input.blob->open(input.blob, 0, KINGEST_UNKNOWN_SIZE, &source, &err));
    assert_int_equal(truncate("t.csv", 1), 0);
    assert_int_equal(read_all(source, 10, &rows, &err), KINGEST_EDATA);
    ki_source_free(source);
}

static void a_pipe_is_read_once(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "a,b", 3), 3);
    assert_int_equal(close(ends[1]), 0);
    assert_int_equal(dup2(ends[0], 77), 77);
    assert_gives("/dev/fd/77", "77", "/dev/fd/77=a,b;");
    assert_false(ki_input_repeatable(&input));
    assert_int_equal(visit_input(&seen, &input), KINGEST_EUSAGE);
    assert_int_equal(close(ends[0]) || close(77), 0);
}

static bool cancel_at_third_call(void *calls) {
    return ++*(int *)calls >= 3;
}

static void waiting_for_a_writer_can_be_cancelled(void **state) {
    (void)state;
    int calls = 0;
    watch.monitor = (kingest_monitor){.user = &calls, .cancelled = cancel_at_third_call};
    assert_int_equal(mkfifo("pipe", 0600), 0);
    open_input("pipe");
    assert_int_equal(visit_input(&seen, &input), KINGEST_ECANCELLED);
}

#define LOCAL_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int main(void) {
    const struct CMUnitTest tests[] = {
        LOCAL_TEST(a_file_is_named_and_repeatable),
        LOCAL_TEST(a_folder_is_listed_in_natural_order),
        LOCAL_TEST(globs_keep_paths_as_typed),
        LOCAL_TEST(nothing_there_is_a_usage_error),
        LOCAL_TEST(a_change_between_walks_is_an_error),
        LOCAL_TEST(a_change_during_a_read_is_an_error),
        LOCAL_TEST(a_pipe_is_read_once),
        LOCAL_TEST(waiting_for_a_writer_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
