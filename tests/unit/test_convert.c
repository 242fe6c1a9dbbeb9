/* A column through the lanes, the quick readers and every shortcut, against the judge alone. */
#include "support/check.h"

#include "column/decimal.h"
#include "schema/convert.h"
#include "schema/judge.h"
#include "support/scans.h"

enum { MOST_ROWS = 200, ROUNDS = 20000 };

/* # is any digit, ! one from 1, ? a digit or nothing, ~ a minus or nothing, and ^ a sign. */
static const char *const spellings[] = {
    "~!??",
    "~!#########",
    "~!###############",
    "~!##################",
    "0",
    "00#",
    "~!.0",
    "~!?.#??",
    "~!??.###",
    "#.###",
    "~0.#################",
    "~!.######e^##",
    "~!.##################E^0#",
    "~!e^##",
    "!E#",
    "~!.#?e^#",
    "!.#e^3#",
    "!########.##",
    "~!#######????????.#?????",
    "!#######????????",
    "~!?,#?",
    "!,###",
    "!,###,###",
    "!?,###.##",
    "!.###,#",
    "true",
    "False",
    "inf",
    "20##-0!-1#",
    "0!/1#/20##",
    "!/2#/20##",
    "2#/!/20##",
    "1#.0!.20## 1#:0#",
    "!/2#/20## !:0#:3# PM",
    "1# Sep 20##",
    "June !, 20##",
    "20##-0!-2# 1#:0#:5#",
    "2024-01-31T10:00:0#",
    "20##-0!-1#T0#:1#:2#.#???????",
    "20##-0!-1#T0#:1#:2#Z",
    "20##-0!-1# 0#:1#:2#.#??^##:#0",
    "20##-0!-1# 0#:1#:2# UTC",
};

static void spell(const char *spelling, uint64_t *seed, ki_buffer *out) {
    for (; *spelling; spelling++) {
        bool heads = random_below(seed, 2);
        if (*spelling == '#' || (*spelling == '?' && heads))
            ki_buffer_byte(out, '0' + (int)random_below(seed, 10));
        else if (*spelling == '!')
            ki_buffer_byte(out, '1' + (int)random_below(seed, 9));
        else if (*spelling == '^' || (*spelling == '~' && heads))
            ki_buffer_byte(out, heads ? '-' : '+');
        else if (*spelling != '?' && *spelling != '~')
            ki_buffer_byte(out, *spelling);
    }
}

/* Two spellings that are near in the list, with or without nulls, padding and a wrong byte. */
static size_t random_column(uint64_t *seed, ki_buffer *text, ki_cell *cells) {
    static const char *const nulls[] = {"", "", "NA", "nan", " ", "\\N", "null"};
    size_t first = random_below(seed, KI_COUNT(spellings)),
           rows = 1 + random_below(seed, MOST_ROWS);
    size_t second = (first + random_below(seed, 4)) % KI_COUNT(spellings);
    size_t calm[4];
    for (size_t i = 0; i < KI_COUNT(calm); i++)
        calm[i] = (size_t)2 << random_below(seed, 14);
    for (size_t row = 0; row < rows; row++) {
        size_t start = text->size;
        if (!random_below(seed, calm[0])) {
            ki_buffer_text(text, nulls[random_below(seed, KI_COUNT(nulls))]);
        } else if (row && !random_below(seed, 8)) {
            cells[row] = cells[row - 1];
            continue;
        } else {
            ki_buffer_text(text, random_below(seed, calm[1]) ? "" : " ");
            spell(spellings[random_below(seed, calm[2]) ? first : second], seed, text);
            if (!random_below(seed, 50 * calm[3]))
                text->data[start + random_below(seed, text->size - start)] =
                    (char)('+' + random_below(seed, 17));
        }
        cells[row] = (ki_cell){(uint32_t)start, (uint32_t)(text->size - start)};
        ki_buffer_byte(text, ",.0e"[random_below(seed, 4)]);
    }
    return rows;
}

static ki_rules random_rules(uint64_t *seed) {
    return (ki_rules){.type = KI_BOOL + random_below(seed, KI_TYPE_COUNT - KI_BOOL),
                      .set = !random_below(seed, 3),
                      .semicolons = !random_below(seed, 3),
                      .float32 = !random_below(seed, 4),
                      .date_format = random_below(seed, 8) ? NULL : "%m/%d/%Y"};
}

static void assert_read_alike(ki_facts found, ki_facts expected, const ki_rules *rules) {
    ki_reading a = ki_decide(found, rules, false), b = ki_decide(expected, rules, false);
    if (a.type != b.type || a.decimal_comma != b.decimal_comma || a.month_first != b.month_first ||
        a.by_format != b.by_format || a.utc != b.utc)
        fail_msg("the facts are %#x, not %#x", found, expected);
}

static void assert_values_judged(const ki_cells *cells, const ki_conversion *job,
                                 const ki_vector *vector) {
    ki_reading reading = ki_decide(job->evidence.facts, job->rules, false);
    ki_value values[MOST_ROWS];
    size_t count = 0, padded = 0, nulls = 0;
    ki_vector_get_values(vector, values);
    for (size_t row = 0; row < cells->count; row++) {
        ki_span cell = ki_cell_text(cells, row), trimmed = ki_span_trim(cell);
        ki_value value = {0};
        nulls += ki_is_null(cell);
        assert_int_equal(ki_vector_has_value(vector, row), !ki_is_null_like(trimmed));
        if (ki_is_null_like(trimmed))
            continue;
        padded += trimmed.size < cell.size;
        (void)ki_judge(trimmed, job->rules, &reading, &value);
        if (values[count++].bits != value.bits)
            fail_msg("'%.*s' as %s", (int)cell.size, cell.data, ki_type_name(reading.type));
    }
    assert_int_equal(job->evidence.padded, padded);
    assert_int_equal(job->evidence.nulls, nulls);
}

static void shortcuts_agree_with_the_judge(void **state) {
    (void)state;
    uint64_t seed = 1;
    size_t typed[KI_TYPE_COUNT] = {0};
    ki_converter converter = {0};
    ki_pool pool = {.lock = PTHREAD_MUTEX_INITIALIZER};
    ki_arena arena = {.pool = &pool};
    kingest_error err;
    for (int round = 0; round < ROUNDS; round++) {
        ki_buffer text = {0};
        ki_cell spans[MOST_ROWS];
        size_t rows = random_column(&seed, &text, spans);
        ki_cells cells = {text.data, spans, rows};
        ki_rules rules = random_rules(&seed);
        ki_conversion job = {&rules, .evidence.facts = ki_first_facts(&rules)};
        ki_facts facts = job.evidence.facts;
        for (size_t row = 0; row < rows; row++)
            facts |= ki_judge_any(ki_cell_text(&cells, row), &rules);
        ki_vector vector;
        converter.kernel = (ki_kernel)random_below(&seed, best_kernel() + 1);
        assert_ok(ki_convert(&converter, &job, &cells, &arena, &vector, &err));
        assert_read_alike(job.evidence.facts, facts, &rules);
        typed[vector.type]++;
        if (!ki_type_is_text(vector.type) && !(facts & KI_HAS_ODD))
            assert_values_judged(&cells, &job, &vector);
        /* What the shortcuts did not learn must not matter to a later cell either. */
        text.size = 0;
        spell(spellings[random_below(&seed, KI_COUNT(spellings))], &seed, &text);
        ki_facts later = ki_judge_any((ki_span){text.data, text.size}, &rules);
        assert_read_alike(job.evidence.facts | later, facts | later, &rules);
        ki_arena_reset(&arena);
        ki_buffer_free(&text);
    }
    for (ki_type type = KI_BOOL; type < KI_TYPE_COUNT; type++)
        assert_true(typed[type] > 40);
    ki_converter_free(&converter);
    ki_pool_free(&pool);
}

int main(void) {
    ki_decimal_prepare();
    const struct CMUnitTest tests[] = {cmocka_unit_test(shortcuts_agree_with_the_judge)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
