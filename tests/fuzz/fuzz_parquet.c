/* The Parquet reader, on a part that this build has written. The input is a list of changes to it:
 * two bytes of offset and one of value each. Every checksum is 0 here, or it would stop them all.
 */
#include "fuzz.h"

#include "base/files.h"
#include "support/scratch.h"

#define PART "changed.parquet"
#define ROWS 200

/* NOLINTBEGIN: the linker fixes this name */
uint32_t __wrap_ki_crc32(void);
uint32_t __wrap_ki_crc32(void) {
    return 0;
}
/* NOLINTEND */

/* Every type, with and without nulls, and values that suit each encoding. */
static void write_part(ki_buffer *out) {
    ki_buffer text = {0};
    ki_buffer_text(&text, "id,small,real,flag,day,time,word,text,none\n");
    for (unsigned n = 0; n < ROWS; n++)
        ki_buffer_printf(&text,
                         "%u,%.*u,%u.25,%s,2024-01-%02u,2024-01-01 00:%02u:%02uZ,%.*s,t%u,\n",
                         n * n, n % 7 != 0, n % 7, n, n % 3 ? "true" : "false", 1 + n / 10, n / 60,
                         n % 60, (int)(n % 4), "abc", n);
    kingest_options options = {
        .out = "out", .threads = 1, .types = LIST("small=int8", "word=category")};
    kingest_report *report;
    kingest_error err;
    assert_ok(ki_write_file("t.csv", text.data, text.size, &err));
    assert_ok(kingest_ingest(LIST("t.csv"), &options, &report, &err));
    assert_ok(ki_read_file("out/t/part-00000.parquet", UINT16_MAX, out, &err));
    kingest_report_free(report);
    ki_buffer_free(&text);
}

/* A few bytes may rightly stand for billions of rows. */
static bool has_had_enough(void *polls) {
    return ++*(size_t *)polls > 100;
}

static void assert_sound_or_refused(kingest_status status, bool changed, const kingest_error *err) {
    if (status != KINGEST_OK &&
        !(changed && (status == KINGEST_EDATA || status == KINGEST_ECANCELLED)))
        fail_msg("%s", err->message);
}

void fuzz_one(char *input, size_t size) {
    static ki_buffer sound, part;
    if (!sound.size)
        write_part(&sound);
    part.size = 0;
    ki_buffer_append(&part, sound.data, sound.size);
    const unsigned char *change = (const unsigned char *)input;
    for (size_t left = size; left >= 3; left -= 3, change += 3) /* the footer counts from the end */
        part.data[part.size - 1 - (size_t)(change[0] << 8 | change[1]) % part.size] =
            (char)change[2];
    kingest_error err;
    assert_ok(ki_write_file(PART, part.data, part.size, &err));

    size_t polls = 0;
    kingest_options options = {.threads = 1, .monitor = {&polls, .cancelled = has_had_enough}};
    kingest_view *view;
    kingest_verdict *verdict;
    assert_sound_or_refused(kingest_head(PART, ROWS, &options, &view, &err), size >= 3, &err);
    kingest_view_free(view);
    polls = 0;
    kingest_status status = kingest_stats(PART, (kingest_strings){0}, 1, &options, &view, &err);
    assert_sound_or_refused(status, size >= 3, &err);
    kingest_view_free(view);
    polls = 0;
    assert_sound_or_refused(kingest_verify(PART, &options, &verdict, &err), size >= 3, &err);
    kingest_verdict_free(verdict);
}
