/* No byte of a part can change, and none can go, without kingest_verify() naming the file. */
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

static char folder[] = "/tmp/kingest-verify-XXXXXX";
static char *part;
static ki_buffer original;
static int fd;

/* A column for each encoding, some with nulls. */
static int write_table(void **state) {
    (void)state;
    kingest_error err;
    ki_buffer text = {0};
    ki_buffer_text(&text, "delta,plain,bits,lengths,words,codes,nothing\n");
    for (int i = 0; i < 32; i++)
        ki_buffer_printf(&text, "%d,%d.5,%s,x%d,%s,%d,\n", i * i, i, i % 3 ? "true" : "", i,
                         i % 5 ? "pear" : "", i % 2);
    assert_non_null(mkdtemp(folder));
    char *source = ki_format("%s/t.csv", folder);
    part = ki_format("%s/t/part-00000.parquet", folder);
    kingest_report *report;
    assert_ok(ki_write_file(source, text.data, text.size, &err));
    assert_ok(kingest_ingest((kingest_strings){(const char *[]){source}, 1},
                             &(kingest_options){.out = folder}, &report, &err));
    assert_ok(ki_read_file(part, KI_MIB, &original, &err));
    kingest_report_free(report);
    ki_buffer_free(&text);
    free(source);
    fd = open(part, O_WRONLY);
    return fd < 0;
}

static int remove_table(void **state) {
    (void)state;
    free(part);
    ki_buffer_free(&original);
    return close(fd) || ki_remove_tree(folder, &(kingest_error){0}) != KINGEST_OK;
}

static bool is_refused(void) {
    kingest_error err;
    kingest_verdict *verdict;
    kingest_status status = kingest_verify(part, &(kingest_options){.threads = 1}, &verdict, &err);
    kingest_verdict_free(verdict);
    if (status != KINGEST_OK && (status != KINGEST_EDATA || !ki_starts_with(err.message, part)))
        fail_msg("%s", err.message);
    return status != KINGEST_OK;
}

static void put_byte(size_t offset, unsigned flipped_bits) {
    char byte = (char)(original.data[offset] ^ flipped_bits);
    assert_int_equal(pwrite(fd, &byte, 1, (off_t)offset), 1);
}

static void every_flipped_bit_and_byte_is_found(void **state) {
    (void)state;
    static const unsigned flips[] = {1, 2, 4, 8, 16, 32, 64, 128, 255};
    for (size_t offset = 0; offset < original.size; put_byte(offset++, 0)) {
        for (size_t i = 0; i < KI_COUNT(flips); i++) {
            put_byte(offset, flips[i]);
            if (!is_refused())
                fail_msg("bits %#x at %zu of %zu passed", flips[i], offset, original.size);
        }
    }
    assert_false(is_refused());
}

static void every_cut_is_found(void **state) {
    (void)state;
    for (size_t size = original.size; size--;) {
        assert_int_equal(ftruncate(fd, (off_t)size), 0);
        assert_true(is_refused());
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_flipped_bit_and_byte_is_found),
        cmocka_unit_test(every_cut_is_found),
    };
    return cmocka_run_group_tests(tests, write_table, remove_table);
}
