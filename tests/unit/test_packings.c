/* Compression, tar, 7z, and archives inside archives. */
#include "support/walk_fixture.h"

#define ONE_FILE(path, bytes) ((packed_file[]){{.name = (path), .data = (bytes)}, {0}})

static const char *const filters[] = {"gzip", "bzip2", "xz", "zstd"};

static void tables_that_resemble_archives_are_plain(void **state) {
    (void)state;
    const char *texts[] = {"",           "PK,id\n1,2\n", "BZh9,b\n1,2\n",
                           "070701,2\n", "#mtree\n",     "begin 644 a\n#86)C\n`\nend\n"};
    for (size_t i = 0; i < KI_COUNT(texts); i++) {
        ki_span text = ki_span_of(texts[i]);
        assert_walks_to("t.csv", text, log_of(ONE_FILE("t.csv", text)));
        for (size_t k = 0; k < KI_COUNT(filters); k++)
            assert_walks_to("t.csv", archived(ONE_FILE("t", text), "raw", filters[k]),
                            expected.data);
    }
}

static void joined_streams_are_read_whole(void **state) {
    (void)state;
    ki_span table = make_rows(&rows, 9000, 1);
    for (size_t k = 0; k < KI_COUNT(filters); k++) {
        packed.size = 0;
        for (size_t at = 0; at < table.size; at += 3000)
            pack_with_libarchive(&packed, ONE_FILE("t", ((ki_span){table.data + at, 3000})), "raw",
                                 filters[k]);
        assert_walks_to("t.csv.gz", contents(&packed), log_of(ONE_FILE("t.csv.gz", table)));
    }
}

/* ISA-L reads up to 7 bytes past each member's end. */
static void gzip_members_of_any_length_and_padding(void **state) {
    (void)state;
    ki_span table = make_rows(&rows, 100 * 99 / 2, 2);
    for (size_t at = 0, size = 0; size < 100; at += size++)
        pack_gzip(&packed, (ki_span){table.data + at, size}, (int)(size % 3));
    ki_buffer_append(&packed, "\0\0\0", 3);
    assert_walks_to("t.gz", contents(&packed), log_of(ONE_FILE("t.gz", table)));
}

static void anything_else_after_a_stream_is_an_error(void **state) {
    (void)state;
    ki_span table = make_rows(&rows, 2000, 3);
    for (size_t k = 0; k < KI_COUNT(filters); k++) {
        archived(ONE_FILE("t", table), "raw", filters[k]);
        ki_buffer_append(&packed, packed.data[0] == 'B' ? "BZ" : "\x1F", 2);
        assert_int_equal(visit_bytes(&seen, "t.csv", contents(&packed), MEMORY_PIPE, 0),
                         KINGEST_OK);
        assert_log(seen, "t.csv!;");
    }
}

static void tar_and_7z_are_entered_without_asking(void **state) {
    (void)state;
    packed_file files[] = {{.name = "d/a.csv", .data = make_rows(&rows, 5000, 4)},
                           FILE_OF("b c.csv", "b"),
                           {.name = "link.csv", .link = true},
                           FILE_OF("d/._a.csv", "x"),
                           {0}};
    log_of((packed_file[]){files[0], files[1], {0}});
    assert_walks_to("download", archived(files, "7zip", NULL), expected.data);
    assert_walks_to("download", archived(files, "gnutar", NULL), expected.data);
    assert_walks_to("old.tar", archived(files, "v7tar", NULL), expected.data);
    for (size_t k = 0; k < KI_COUNT(filters); k++)
        assert_walks_to("download", archived(files, "pax", filters[k]), expected.data);
}

static void a_tar_on_a_server_skips_large_members(void **state) {
    (void)state;
    packed_file files[] = {
        {.name = "a.jpg", .data = make_rows(&rows, 3 * KI_MIB, 5)}, FILE_OF("b.csv", "b"), {0}};
    seen.glob = "*.csv";
    assert_int_equal(visit_bytes(&seen, "x.tar", archived(files, "pax", NULL), MEMORY_SERVER, 0),
                     0);
    assert_log(seen, "b.csv=b;");
    assert_in_range(seen.progress.bytes, 1, KI_MIB / 2);
}

static void a_7z_is_copied_only_when_it_must_be(void **state) {
    (void)state;
    for (unsigned flavour = 0; flavour <= ZIP_STORED; flavour++)
        for (memory_kind kind = MEMORY_FILE; kind <= MEMORY_SERVER; kind++) {
            ki_span inner = archived((packed_file[]){FILE_OF("a.csv", "a"), {0}}, "7zip", NULL);
            packed_file files[] = {{.name = "a.csv.7z", .data = inner}, FILE_OF("b.csv", "b"), {0}};
            assert_int_equal(visit_bytes(&seen, "x.zip", zipped(files, flavour), kind, 0), 0);
            assert_log(seen, "a.csv.7z/a.csv=a;b.csv=b;");
            bool copied = strstr(ki_buffer_string(&seen.messages), "is copied to");
            assert_int_equal(copied, flavour != ZIP_STORED || kind == MEMORY_PIPE);
        }
}

static void archives_nest_four_deep_and_no_further(void **state) {
    (void)state;
    archived((packed_file[]){FILE_OF("t", "deep"), {0}}, "raw", "gzip");
    zipped(ONE_FILE("t.csv.gz", contents(&packed)), ZIP_DESCRIPTOR);
    archived(ONE_FILE("1.zip", contents(&packed)), "pax", "gzip");
    archived(ONE_FILE("2.tgz", contents(&packed)), "7zip", NULL);
    zipped(ONE_FILE("3.7z", contents(&packed)), ZIP_WIDE);
    assert_walks_to("4.zip", contents(&packed), "3.7z/2.tgz/1.zip/t.csv.gz=deep;");

    zipped(ONE_FILE("4.zip", contents(&packed)), 0);
    assert_int_equal(visit_bytes(&seen, "5.zip", contents(&packed), MEMORY_FILE, 0), KINGEST_OK);
    assert_log(seen, "4.zip/3.7z/2.tgz/1.zip!;");
    assert_said(seen, "nested more than 4 archives deep");
}

static void compression_nests_four_deep_and_no_further(void **state) {
    (void)state;
    ki_buffer_text(&packed, "deep");
    for (int depth = 1; depth <= 5; depth++) {
        archived(ONE_FILE("t", contents(&packed)), "raw", "gzip");
        assert_walks_to("t.gz", contents(&packed), depth <= 4 ? "t.gz=deep;" : "t.gz!;");
    }
}

static void documents_are_not_entered(void **state) {
    (void)state;
    ki_span arrays = zipped((packed_file[]){FILE_OF("x.npy", "x"), {0}}, 0);
    assert_walks_to("a.npz", arrays, log_of(ONE_FILE("a.npz", arrays)));
    ki_span book = zipped((packed_file[]){FILE_OF("[Content_Types].xml", "x"), {0}}, 0);
    assert_walks_to("stdin", book, log_of(ONE_FILE("stdin", book)));
    log_of(ONE_FILE("book.XLSX", book));
    assert_walks_to("x.zip", zipped(ONE_FILE("book.XLSX", book), 0), expected.data);
}

static void as_stored_unpacks_nothing(void **state) {
    (void)state;
    ki_span gzip = archived(ONE_FILE("t", make_rows(&rows, 400000, 6)), "raw", "gzip");
    seen.choice = KI_AS_STORED;
    for (memory_kind kind = MEMORY_FILE; kind <= MEMORY_SERVER; kind++) {
        memory_blob blob = memory_blob_of("t.gz", gzip.data, gzip.size, kind, 50);
        assert_int_equal(visit_blob(&seen, &blob), KINGEST_OK);
        assert_log(seen, log_of(ONE_FILE("t.gz", gzip)));
        assert_true(seen.last.named);
        assert_int_equal(blob.whole_reads, 1);
    }
}

static void a_peek_at_a_served_file_or_wrapper_is_bounded(void **state) {
    (void)state;
    ki_span table = make_rows(&rows, 8 * KI_MIB, 7);
    zipped(ONE_FILE("t.csv.zip", zipped(ONE_FILE("t.csv", table), 0)), ZIP_STORED);
    memory_blob blobs[] = {memory_blob_of("t.csv", table.data, table.size, MEMORY_SERVER, 0),
                           memory_blob_of("x.zip", packed.data, packed.size, MEMORY_SERVER, 0)};
    seen = (visits){.choice = KI_PEEK, .most = KI_MIB};
    for (size_t i = 0; i < KI_COUNT(blobs); i++) {
        assert_int_equal(visit_blob(&seen, &blobs[i]), KINGEST_OK);
        assert_non_null(strstr(ki_buffer_string(&seen.log), "t.csv=1048576/"));
        assert_in_range(blobs[i].requested, 1, KI_MIB * 5 / 4);
    }
}

static void only_a_table_may_bear_an_archives_name(void **state) {
    (void)state;
    assert_walks_to("t.csv.zip", ki_span_of("a,b\n1,2\n"), "t.csv.zip=a,b\n1,2\n;");
    ki_span page = ki_span_of("<!DOCTYPE html>\n<title>Sign in</title>\n");
    assert_int_equal(visit_bytes(&seen, "x.zip", page, MEMORY_FILE, 0), KINGEST_EDATA);
    assert_said(seen, "not the archive that its name says");
}

static void a_broken_inner_zip_is_one_failing_member(void **state) {
    (void)state;
    ki_span inner = zipped((packed_file[]){FILE_OF("a.csv", "a"), {0}}, 0);
    packed_file files[] = {{.name = "i.zip", .data = {inner.data, 20}}, FILE_OF("b.csv", "b"), {0}};
    assert_walks_to("x.zip", zipped(files, 0), "i.zip!;b.csv=b;");
}

static void a_late_checksum_of_an_inner_tar_ends_the_walk(void **state) {
    (void)state;
    archived((packed_file[]){FILE_OF("a.csv", "a"), {0}}, "pax", "gzip");
    packed.data[packed.size - 6] ^= 1;
    zipped(ONE_FILE("i.tgz", contents(&packed)), 0);
    assert_int_equal(visit_bytes(&seen, "x.zip", contents(&packed), MEMORY_FILE, 0), KINGEST_EDATA);
    assert_said(seen, "x.zip/i.tgz is damaged: its checksum is wrong");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WALK_TEST(tables_that_resemble_archives_are_plain),
        WALK_TEST(joined_streams_are_read_whole),
        WALK_TEST(gzip_members_of_any_length_and_padding),
        WALK_TEST(anything_else_after_a_stream_is_an_error),
        WALK_TEST(tar_and_7z_are_entered_without_asking),
        WALK_TEST(a_tar_on_a_server_skips_large_members),
        WALK_TEST(a_7z_is_copied_only_when_it_must_be),
        WALK_TEST(archives_nest_four_deep_and_no_further),
        WALK_TEST(compression_nests_four_deep_and_no_further),
        WALK_TEST(documents_are_not_entered),
        WALK_TEST(as_stored_unpacks_nothing),
        WALK_TEST(a_peek_at_a_served_file_or_wrapper_is_bounded),
        WALK_TEST(only_a_table_may_bear_an_archives_name),
        WALK_TEST(a_broken_inner_zip_is_one_failing_member),
        WALK_TEST(a_late_checksum_of_an_inner_tar_ends_the_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
