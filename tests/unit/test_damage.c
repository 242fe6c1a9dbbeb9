/* Every archive, cut at every length and with a bit flipped in every byte. */
#include "support/walk_fixture.h"

static const struct {
    const char *name;
    const char *format, *filter; /* for libarchive, or else ... */
    unsigned flavour;            /* ... for a zip */
    size_t shortest;             /* under this, nothing tells it from a plain file */
    size_t padding;              /* at its end, which nobody needs */
} kinds[] = {
    {.name = "x.zip"},
    {.name = "x.zip", .flavour = ZIP_WIDE | ZIP_END64},
    {.name = "x.zip", .flavour = ZIP_DESCRIPTOR},
    {.name = "x.zip", .flavour = ZIP_DESCRIPTOR | ZIP_STORED},
    {.name = "x.7z", .format = "7zip"},
    {.name = "x.tgz", .format = "ustar", .filter = "gzip"},
    {.name = "x.tar.xz", .format = "ustar", .filter = "xz"},
    {.name = "a.csv", .format = "raw", .filter = "gzip", .shortest = 2},
    {.name = "a.csv", .format = "raw", .filter = "bzip2", .shortest = 10},
    {.name = "a.csv", .format = "raw", .filter = "xz", .shortest = 5},
    /* libarchive writes no checksum for these, so they are only cut. */
    {.name = "a.csv", .format = "raw", .filter = "zstd", .shortest = 4},
    {.name = "x.tar", .format = "ustar", .padding = 512},
};
#define CHECKSUMMED (KI_COUNT(kinds) - 2)

static void pack_kind(size_t i) {
    rows.size = 0;
    packed_file files[] = {
        {.name = "a.csv", .data = make_rows(&rows, 240, i)}, FILE_OF("b.csv", "b"), {0}};
    if (kinds[i].shortest)
        files[1].name = NULL;
    log_of(files);
    if (kinds[i].format)
        archived(files, kinds[i].format, kinds[i].filter);
    else
        zipped(files, kinds[i].flavour);
}

static bool is_refused(size_t i, size_t size, memory_kind kind) {
    ki_span bytes = {packed.data, size};
    kingest_status status = visit_bytes(&seen, kinds[i].name, bytes, kind, size % 2 ? 0 : 40);
    if (status == KINGEST_OK && !seen.failures)
        return false;
    assert_true(status == KINGEST_OK || status == KINGEST_EDATA);
    assert_said(seen, kinds[i].name);
    return true;
}

static void a_cut_is_always_an_error(void **state) {
    (void)state;
    for (size_t i = 0; i < KI_COUNT(kinds); i++) {
        pack_kind(i);
        for (size_t size = kinds[i].shortest; size < packed.size - kinds[i].padding; size++)
            for (memory_kind kind = MEMORY_FILE; kind <= MEMORY_PIPE; kind++) {
                if (!is_refused(i, size, kind))
                    fail_msg("kind %zu passed when cut to %zu of %zu", i, size, packed.size);
                assert_said(seen, "Download or copy it again");
            }
    }
}

static void a_flipped_bit_is_an_error_or_harmless(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < CHECKSUMMED; i++) {
        pack_kind(i);
        for (size_t at = kinds[i].shortest; at < packed.size; at++)
            for (memory_kind kind = MEMORY_FILE; kind <= MEMORY_PIPE; kind++) {
                uint8_t *byte = (uint8_t *)packed.data + at;
                uint8_t bit = (uint8_t)(1U << random_below(&seed, 8));
                *byte ^= bit;
                if (!is_refused(i, packed.size, kind) &&
                    strcmp(ki_buffer_string(&seen.log), expected.data) != 0)
                    fail_msg("kind %zu, flipped at %zu, gave %s", i, at, seen.log.data);
                *byte ^= bit;
            }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WALK_TEST(a_cut_is_always_an_error),
        WALK_TEST(a_flipped_bit_is_an_error_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
