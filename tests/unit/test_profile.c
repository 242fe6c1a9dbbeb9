#include "support/check.h"

#include <math.h>
#include <stdlib.h>

#include "profile/bins.h"
#include "profile/draw.h"
#include "profile/sketch.h"

static void a_draw_visits_just_the_rows_with_low_tickets(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned level = 0; level < 14; level++) {
        uint64_t first = random_next(&seed) >> 24, drawn = 0, rows = 100000;
        ki_draw draw = ki_draw_from(first);
        ki_draw_narrow(&draw, level);
        for (uint64_t row = first; row < first + rows; row++) {
            if (ki_draw_ticket(row) >= ki_draw_limit(level))
                continue;
            assert_true(draw.row == row && draw.ticket == ki_draw_ticket(row));
            ki_draw_next(&draw);
            drawn++;
        }
        assert_true(llabs((long long)drawn - (long long)(rows >> level)) < 16);
    }
}

static ki_buffer sketch_of(size_t size, uint64_t from, uint64_t to, unsigned pattern) {
    ki_buffer sketch = {calloc(size, 1), size, size, false};
    assert_non_null(sketch.data);
    while (from < to) {
        ki_value keys[KI_PROFILE_BATCH];
        size_t count = 0;
        for (; count < KI_PROFILE_BATCH && from < to; count++, from++)
            keys[count] = pattern % 2 ? (ki_value){.real = (double)from / pattern}
                                      : (ki_value){.bits = from << (4 * pattern)};
        ki_sketch_add(&sketch, keys, count);
    }
    return sketch;
}

static void distinct_counts_are_within_two_percent(void **state) {
    (void)state;
    double squares = 0, runs = 0;
    for (unsigned pattern = 0; pattern < 11; pattern++) {
        for (uint64_t count = 200; count < 3000000; count *= 3) {
            ki_buffer sketch = sketch_of(32 * KI_KIB, count, 2 * count, pattern);
            double error = ki_sketch_estimate(&sketch) / (double)count - 1;
            assert_true(fabs(error) < 0.02);
            squares += error * error;
            runs++;
            ki_buffer_free(&sketch);
        }
    }
    assert_true(sqrt(squares / runs) < 0.0045);
}

static void merged_sketches_equal_one_of_all_keys(void **state) {
    (void)state;
    for (size_t size = 512; size <= 2048; size *= 2) {
        ki_buffer a = sketch_of(size, 0, 5000, 0), b = sketch_of(1024, 3000, 9000, 0);
        ki_buffer all = sketch_of(KI_MIN(size, 1024), 0, 9000, 0);
        ki_sketch_merge(&a, &b);
        assert_int_equal(a.size, all.size);
        assert_memory_equal(a.data, all.data, all.size);
        ki_buffer_free(&a);
        ki_buffer_free(&b);
        ki_buffer_free(&all);
    }
}

static void bins_rise_and_cover_any_bounds(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        ki_type type = round % 2 ? KI_FLOAT64 : KI_INT64;
        ki_value a = {.bits = random_next(&seed)}, starts[KI_MOST_BINS];
        ki_value b = {.bits = a.bits ^ (random_next(&seed) >> random_below(&seed, 64))};
        if (!isfinite(a.real) || !isfinite(b.real) || a.bits == b.bits)
            continue;
        ki_value min = ki_value_less(type, a, b) ? a : b, max = min.bits == a.bits ? b : a;
        size_t count = ki_choose_bins(type, min, max, starts);
        assert_in_range(count, 1, KI_MOST_BINS);
        assert_false(ki_value_less(type, min, starts[0]));
        assert_false(ki_value_less(type, max, starts[count - 1]));
        for (size_t i = 1; i < count; i++)
            assert_true(ki_value_less(type, starts[i - 1], starts[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_visits_just_the_rows_with_low_tickets),
        cmocka_unit_test(distinct_counts_are_within_two_percent),
        cmocka_unit_test(merged_sketches_equal_one_of_all_keys),
        cmocka_unit_test(bins_rise_and_cover_any_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
