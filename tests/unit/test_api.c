/* The public calls, as a C program makes them. */
#include "support/check.h"

#include <glob.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

typedef struct {
    char folder[32];
    char *out;
} place;

static void put(const place *p, const char *name, const char *text) {
    kingest_error err;
    char *path = ki_format("%s/%s", p->folder, name);
    assert_ok(ki_replace_file(path, text, strlen(text), 0600, &err));
    free(path);
}

static int set_up(void **state) {
    static place p;
    p = (place){"/tmp/kingest-api-XXXXXX", NULL};
    assert_non_null(mkdtemp(p.folder));
    p.out = ki_format("%s/.out", p.folder);
    put(&p, "good.csv", "id,score\n1,2.5\n2,\n3\n");
    *state = &p;
    return 0;
}

static int tear_down(void **state) {
    place *p = *state;
    kingest_error err;
    free(p->out);
    return (int)ki_remove_tree(p->folder, &err);
}

static void ingest_reports_tables_and_failures(void **state) {
    place *p = *state;
    put(p, "latin.csv", "name\ncaf\xE9\n");
    kingest_error err;
    kingest_report *report;
    kingest_strings sources = {(const char *[]){p->folder}, 1};
    assert_int_equal(kingest_ingest(sources, &(kingest_options){.out = p->out}, &report, &err),
                     KINGEST_EDATA);
    assert_non_null(strstr(err.message, "--encoding latin.csv="));
    assert_true(report->failures.count == 1 && report->table_count == 1 && report->rows_set_aside);
    const kingest_table *table = report->tables;
    assert_true(table->rows_read == 3 && table->rows_written == 2 && table->rows_rejected == 1);
    assert_string_equal(table->columns[1].type, "float64");
    assert_string_equal(table->columns[1].max, "2.5");
    assert_int_equal(table->columns[1].nulls, 1);
    kingest_report_free(report);
}

static void a_draft_needs_no_options(void **state) {
    place *p = *state;
    kingest_error err;
    kingest_report *report;
    char *text;
    assert_ok(kingest_draft((kingest_strings){(const char *[]){p->folder}, 1}, NULL, false, &report,
                            &err));
    assert_ok(kingest_report_format(report, "sql", &text, &err));
    assert_string_equal(
        text, "CREATE TABLE \"good\" (\n    \"id\" BIGINT,\n    \"score\" DOUBLE PRECISION\n);\n");
    free(text);
    kingest_report_free(report);
}

static bool cancel_after(void *polls) {
    return atomic_fetch_sub((atomic_int *)polls, 1) <= 0;
}

static void cancelling_at_any_point_publishes_nothing(void **state) {
    place *p = *state;
    kingest_error err;
    kingest_report *report = NULL;
    char pattern[256];
    (void)snprintf(pattern, sizeof pattern, "%s/*", p->out);
    int allowed = 0;
    for (; !report; allowed++) {
        atomic_int polls = allowed;
        kingest_options options = {.out = p->out, .monitor = {&polls, .cancelled = cancel_after}};
        kingest_status status = kingest_ingest((kingest_strings){(const char *[]){p->folder}, 1},
                                               &options, &report, &err);
        assert_int_equal(status, report ? KINGEST_OK : KINGEST_ECANCELLED);
        /* Finished shards stay in the hidden folder, for the next run. */
        glob_t shown;
        assert_int_equal(glob(pattern, 0, NULL, &shown), report ? 0 : GLOB_NOMATCH);
        globfree(&shown);
    }
    assert_true(allowed > 1);
    assert_int_equal(report->table_count, 1);
    kingest_report_free(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(ingest_reports_tables_and_failures, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_draft_needs_no_options, set_up, tear_down),
        cmocka_unit_test_setup_teardown(cancelling_at_any_point_publishes_nothing, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
