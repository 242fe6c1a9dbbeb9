#include <stdio.h>

#include "base/buffer.h"
#include "source/http_hash.h"
#include "support/check.h"

/* Pieces overlap, repeat and leave gaps, as the ranges of a zip do. */
static bool matches(const char *header, const unsigned char *bytes, size_t size, uint64_t *seed) {
    ki_answer answer = {0};
    snprintf(answer.hashes, sizeof answer.hashes, "%s", header);
    ki_hash hash;
    ki_hash_init(&hash, &answer);
    while (hash.size < size) {
        size_t start = random_below(seed, size);
        ki_hash_add(&hash, start, bytes + start, random_below(seed, size - start) + 1);
    }
    return ki_hash_matches(&hash);
}

static void known_digests_in_any_pieces(void **state) {
    (void)state;
    /* The MD5s are Python's, at the sizes where the padding changes. */
    static const struct {
        size_t size;
        const char *header;
    } cases[] = {
        {0, "md5=1B2M2Y8AsgTpgAmY7PhCfg=="},
        {55, "md5=o8gRN0NgNq2LR32iUwGhUA=="},
        {56, "md5=ZMeQFnnGL+6J2un9yQ9s3A=="},
        {63, "md5=yiosUWE/VQ13v6cA+nGy8w=="},
        {64, "md5=weGBZF0QhnuYELmrRU85/Q=="},
        {1000, "md5=Sy83/EmhNLF8cnX9BKG3rA=="},
        {0, "crc32c=AAAAAA=="},
        {1000, "md5=unused==, crc32c=o0U3eg=="},
    };
    unsigned char bytes[1000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * 7 % 251);
    uint64_t seed = 1;
    for (size_t round = 0; round < 20 * KI_COUNT(cases); round++) {
        size_t size = cases[round % KI_COUNT(cases)].size;
        const char *header = cases[round % KI_COUNT(cases)].header;
        assert_true(matches(header, bytes, size, &seed));
        size_t damaged = size ? random_below(&seed, size) : 0;
        bytes[damaged] ^= 4;
        assert_int_equal(matches(header, bytes, size, &seed), size == 0);
        bytes[damaged] ^= 4;
    }
}

static void the_check_value_of_crc32c(void **state) {
    (void)state;
    uint64_t seed = 2;
    assert_true(matches("crc32c=4waSgw==", (const unsigned char *)"123456789", 9, &seed));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_digests_in_any_pieces),
        cmocka_unit_test(the_check_value_of_crc32c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
