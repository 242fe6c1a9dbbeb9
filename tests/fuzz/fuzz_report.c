/* A stored report.json. What loads can be written in every format, and then loads again. */
#include "fuzz.h"

#include "base/files.h"
#include "report/page.h"

static kingest_report *load(const char *text, size_t size) {
    kingest_report *report = NULL;
    kingest_error err;
    assert_ok(ki_write_file("report.json", text, size, &err));
    kingest_status status = kingest_report_load(".", &report, &err);
    assert_true(status == KINGEST_OK || status == KINGEST_EUSAGE || status == KINGEST_EDATA);
    return status == KINGEST_OK ? report : NULL;
}

void fuzz_one(char *input, size_t size) {
    kingest_report *report = load(input, size);
    if (!report)
        return;
    ki_buffer page = {0};
    ki_append_page(&page, report);
    ki_buffer_free(&page);
    static const char *const formats[] = {"json", "spark", "pandas", "polars", "sql", "report"};
    char *text = NULL;
    for (size_t i = 0; i < KI_COUNT(formats); i++) {
        kingest_error err;
        free(text);
        assert_ok(kingest_report_format(report, formats[i], &text, &err));
    }
    kingest_report_free(report);
    report = load(text, strlen(text));
    assert_non_null(report);
    kingest_report_free(report);
    free(text);
}
