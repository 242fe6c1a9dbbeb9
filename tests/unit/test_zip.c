#include <stdlib.h>

#include "support/walk_fixture.h"

static const unsigned flavours[] = {
    0,
    ZIP_WIDE,
    ZIP_WIDE | ZIP_END64,
    ZIP_DESCRIPTOR,
    ZIP_DESCRIPTOR | ZIP_WIDE,
    ZIP_DESCRIPTOR | ZIP_UNSIGNED,
    ZIP_DESCRIPTOR | ZIP_UNSIGNED | ZIP_WIDE,
    ZIP_STORED,
    ZIP_STORED | ZIP_DESCRIPTOR,
    ZIP_STORED | ZIP_DESCRIPTOR | ZIP_WIDE,
};

static void every_flavour_reads_alike(void **state) {
    (void)state;
    /* The low bytes of this size spell "PK", which a narrow descriptor would have after it. */
    ki_span table = make_rows(&rows, 0x4B50, 1);
    packed_file files[] = {{.name = "my data/train.csv", .data = table},
                           FILE_OF("empty.csv", ""),
                           FILE_OF("marks.bin", "PK\7\10PK\3\4PK\1\2"),
                           {0}};
    for (size_t i = 0; i < KI_COUNT(flavours); i++)
        assert_walks_to("data.zip", zipped(files, flavours[i]), log_of(files));
    assert_walks_to("download", zipped(files, 0), log_of(files));
    assert_walks_to("data.zip", zipped((packed_file[]){{0}}, 0), "");
}

static void members_may_be_skipped_or_left_early(void **state) {
    (void)state;
    ki_span table = make_rows(&rows, 200000, 2);
    packed_file files[] = {{.name = "a.csv", .data = table},
                           {.name = "b.bin", .data = table},
                           FILE_OF("c.csv", "last"),
                           {0}};
    packed_file wanted[] = {{.name = "a.csv", .data = {table.data, 100}}, files[2], {0}};
    seen = (visits){.glob = "*.csv", .most = 100};
    for (size_t i = 0; i < KI_COUNT(flavours); i++)
        for (memory_kind kind = MEMORY_FILE; kind <= MEMORY_SERVER; kind++) {
            assert_int_equal(visit_bytes(&seen, "x.zip", zipped(files, flavours[i]), kind, 999), 0);
            assert_log(seen, log_of(wanted));
            assert_int_equal(seen.last.modified, 1706702400);
        }
}

static void a_skipped_inner_zip_hides_no_later_member(void **state) {
    (void)state;
    pack_zip(&rows, (packed_file[]){FILE_OF("inner.csv", "in"), {0}}, ZIP_STORED | ZIP_DESCRIPTOR);
    packed_file files[] = {
        {.name = "inner.zip", .data = contents(&rows)}, FILE_OF("z.csv", "z"), {0}};
    seen.glob = "z.csv";
    ki_span bytes = zipped(files, ZIP_STORED | ZIP_DESCRIPTOR);
    assert_int_equal(visit_bytes(&seen, "x.zip", bytes, MEMORY_PIPE, 3), KINGEST_OK);
    assert_log(seen, "z.csv=z;");
}

static void a_cut_after_an_inner_zip_is_not_taken_for_the_end(void **state) {
    (void)state;
    pack_zip(&rows, (packed_file[]){FILE_OF("inner.csv", "in"), {0}}, 0);
    ki_span bytes =
        zipped((packed_file[]){{.name = "i.zip", .data = contents(&rows)}, {0}}, ZIP_STORED);
    bytes.size -= 30;
    assert_int_equal(visit_bytes(&seen, "x.zip", bytes, MEMORY_FILE, 0), KINGEST_EDATA);
    assert_said(seen, "x.zip is cut short");
}

static void names_become_utf8_and_litter_goes(void **state) {
    (void)state;
    packed_file files[] = {FILE_OF("données.csv", "1"),
                           FILE_OF("caf\x82.csv", "2"),
                           {.name = "\xED\xA0\x80.csv", .data = {"3", 1}, .flags = 0x800},
                           FILE_OF("dir\\file.csv", "4"),
                           FILE_OF("./here.csv", "5"),
                           FILE_OF("dir/", ""),
                           FILE_OF("__MACOSX/dir/file.csv", "x"),
                           FILE_OF("dir/._file.csv", "x"),
                           FILE_OF(".DS_Store", "x"),
                           {0}};
    assert_walks_to("x.zip", zipped(files, 0),
                    "données.csv=1;café.csv=2;φáÇ.csv=3;dir/file.csv=4;here.csv=5;");
}

static void links_are_no_members(void **state) {
    (void)state;
    packed_file files[] = {
        {.name = "l.csv", .data = {"a.csv", 5}, .link = true}, FILE_OF("a.csv", "1"), {0}};
    assert_int_equal(visit_bytes(&seen, "x.zip", zipped(files, 0), MEMORY_FILE, 0), KINGEST_OK);
    assert_log(seen, "a.csv=1;");
}

static void a_repeated_name_loses_nothing(void **state) {
    (void)state;
    packed_file files[] = {
        FILE_OF("a.csv", "1"), FILE_OF("b.csv", "2"), FILE_OF("a.csv", "3"), {0}};
    assert_walks_to("x.zip", zipped(files, 0), "a.csv=1;b.csv=2;duplicate-3/a.csv=3;");
    assert_int_equal(visit_bytes(&seen, "x.zip", contents(&packed), MEMORY_FILE, 0), KINGEST_OK);
    assert_said(seen, "x.zip/a.csv is in its archive more than once");
}

static void unreadable_members_say_why_and_spare_the_others(void **state) {
    (void)state;
    packed_file files[] = {{.name = "secret.csv", .data = {"1", 1}, .flags = 1},
                           {.name = "big.csv", .data = {"2", 1}, .method = 9},
                           FILE_OF("fine.csv", "3"),
                           {0}};
    for (unsigned flavour = 0; flavour <= ZIP_DESCRIPTOR; flavour += ZIP_DESCRIPTOR)
        for (memory_kind kind = MEMORY_FILE; kind <= MEMORY_PIPE; kind++) {
            assert_int_equal(visit_bytes(&seen, "x.zip", zipped(files, flavour), kind, 0), 0);
            assert_log(seen, "secret.csv!;big.csv!;fine.csv=3;");
            assert_said(seen, "x.zip/secret.csv is encrypted");
            assert_said(seen, "Deflate64");
        }
}

static void damage_to_one_member_spares_the_others(void **state) {
    (void)state;
    packed_file files[] = {
        {.name = "a.csv", .data = make_rows(&rows, 300, 3)}, FILE_OF("b.csv", "2"), {0}};
    const size_t signature = 2, name = 31, data = 60, places[] = {signature, name, data};
    for (size_t i = 0; i < KI_COUNT(places); i++) {
        zipped(files, 0);
        packed.data[places[i]] ^= 4;
        assert_int_equal(visit_bytes(&seen, "x.zip", contents(&packed), MEMORY_FILE, 0),
                         KINGEST_OK);
        assert_log(seen, "a.csv!;b.csv=2;");
        assert_said(seen, "x.zip/a.csv is damaged");
    }
}

static void a_split_zip_is_refused(void **state) {
    (void)state;
    zipped((packed_file[]){FILE_OF("a.csv", "1"), {0}}, 0);
    char *end = memmem(packed.data, packed.size, "PK\5\6", 4);
    end[4] = 1;
    assert_int_equal(visit_bytes(&seen, "x.zip", contents(&packed), MEMORY_FILE, 0), KINGEST_EDATA);
    assert_said(seen, "split zip");
}

/* More than 65,535, and more than one batch holds. */
static void many_members(void **state) {
    (void)state;
    const size_t count = 70000, name_size = 240;
    packed_file *files = calloc(count + 1, sizeof *files);
    assert_non_null(files);
    for (size_t i = 0; i < count; i++) {
        ki_buffer_printf(&rows, "%0*zu", (int)name_size - 1, i % (count - 1));
        ki_buffer_byte(&rows, '\0');
    }
    for (size_t i = 0; i < count; i++)
        files[i] = (packed_file){.name = rows.data + i * name_size, .data = {"x", 1}};
    zipped(files, ZIP_STORED | ZIP_END64);
    char *renamed = ki_format("duplicate-%zu/%s", count, files[0].name);
    files[count - 1].name = renamed;
    log_of(files);
    seen.capacity = 64;
    for (memory_kind kind = MEMORY_PIPE; kind <= MEMORY_SERVER; kind++) {
        memory_blob blob = memory_blob_of("x.zip", packed.data, packed.size, kind, 0);
        assert_int_equal(visit_blob(&seen, &blob), KINGEST_OK);
        assert_int_equal(seen.asked, count);
        assert_true(ki_span_equal(contents(&seen.log), contents(&expected)));
        assert_in_range(blob.opens, 1, 5);
    }
    free(renamed);
    free(files);
}

/* Two small tables, an image, a large table and another image. */
static memory_blob served_bundle(unsigned flavour) {
    ki_span large = make_rows(&rows, 6 * KI_MIB, 4), small = {large.data, 50000};
    packed_file files[] = {FILE_OF("data/", ""),
                           {.name = "data/small_1.csv", .data = small},
                           FILE_OF("data/readme.md", "hello"),
                           {.name = "data/small_2.csv", .data = small},
                           {.name = "1.jpg", .data = {large.data, 3 * KI_MIB}},
                           {.name = "large.csv", .data = large},
                           {.name = "2.jpg", .data = {large.data, KI_MIB}},
                           {0}};
    zipped(files, flavour);
    return memory_blob_of("x.zip", packed.data, packed.size, MEMORY_SERVER, 0);
}

static void a_server_sends_the_chosen_members_in_few_ranges(void **state) {
    (void)state;
    memory_blob blob = served_bundle(ZIP_STORED);
    seen.glob = "small*";
    assert_int_equal(visit_blob(&seen, &blob), KINGEST_OK);
    assert_int_equal(seen.failures, 0);
    assert_int_equal(blob.opens, 2);
    assert_in_range(blob.requested, 100000, 170000);
    assert_int_equal(seen.progress.bytes_total, seen.progress.bytes);

    blob.opens = blob.requested = 0;
    seen.glob = "*.csv";
    assert_int_equal(visit_blob(&seen, &blob), KINGEST_OK);
    assert_int_equal(blob.opens, 3);
    assert_in_range(blob.requested, 6 * KI_MIB, 6 * KI_MIB + 170000);
}

static void a_peek_costs_about_a_megabyte(void **state) {
    (void)state;
    for (unsigned flavour = 0; flavour <= ZIP_STORED; flavour++) {
        clean_up(NULL);
        memory_blob blob = served_bundle(flavour);
        seen = (visits){.glob = "large.csv", .choice = KI_PEEK, .most = KI_MIB};
        assert_int_equal(visit_blob(&seen, &blob), KINGEST_OK);
        assert_log(
            seen, log_of((packed_file[]){{.name = "large.csv", .data = {rows.data, KI_MIB}}, {0}}));
        assert_in_range(blob.requested, 1, KI_MIB * 5 / 4);
        assert_in_range(blob.opens, 2, 3);
    }
}

static void taking_everything_is_one_whole_transfer(void **state) {
    (void)state;
    memory_blob blob = served_bundle(ZIP_STORED | ZIP_DESCRIPTOR);
    assert_int_equal(visit_blob(&seen, &blob), KINGEST_OK);
    assert_int_equal(seen.failures, 0);
    assert_int_equal(blob.opens, 2);
    assert_int_equal(blob.whole_reads, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WALK_TEST(every_flavour_reads_alike),
        WALK_TEST(members_may_be_skipped_or_left_early),
        WALK_TEST(a_skipped_inner_zip_hides_no_later_member),
        WALK_TEST(a_cut_after_an_inner_zip_is_not_taken_for_the_end),
        WALK_TEST(names_become_utf8_and_litter_goes),
        WALK_TEST(links_are_no_members),
        WALK_TEST(a_repeated_name_loses_nothing),
        WALK_TEST(unreadable_members_say_why_and_spare_the_others),
        WALK_TEST(damage_to_one_member_spares_the_others),
        WALK_TEST(a_split_zip_is_refused),
        WALK_TEST(many_members),
        WALK_TEST(a_server_sends_the_chosen_members_in_few_ranges),
        WALK_TEST(a_peek_costs_about_a_megabyte),
        WALK_TEST(taking_everything_is_one_whole_transfer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
