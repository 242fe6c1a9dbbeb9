/* The first line is a --where, and the others are cells for it to judge. */
#include "fuzz.h"

#include "schema/where.h"

static void judge_cells(const ki_where *where, const ki_rules *rules, ki_span text) {
    ki_buffer cells = {0}; /* for its slack */
    ki_buffer_append(&cells, text.data, text.size + 1);
    ki_where opposite = *where;
    opposite.operation = KI_NOT_IN;
    for (size_t at = 0, length; at < text.size; at += length + 1) {
        length = strcspn(cells.data + at, "\n");
        ki_span cell = {cells.data + at, length};
        ki_outcome outcome = ki_where_test(where, cell, rules, text.size % 2);
        if (where->operation == KI_IN && outcome == KI_PASSES)
            assert_int_not_equal(ki_where_test(&opposite, cell, rules, text.size % 2), KI_PASSES);
    }
    ki_buffer_free(&cells);
}

void fuzz_one(char *input, size_t size) {
    size_t end = strcspn(input, "\n"), start = KI_MIN(end + 1, size);
    input[end] = '\0';
    if (strchr(input, '@')) /* it would open a file */
        return;
    ki_rules rules = {.decimal = "\0.,"[end % 3], .date_format = end % 5 ? NULL : "%d/%m/%y"};
    ki_where where = {0};
    kingest_error err;
    kingest_status status = ki_where_parse(input, &rules, &where, &err);
    assert_true(status == KINGEST_OK || status == KINGEST_EUSAGE);
    if (status == KINGEST_OK)
        judge_cells(&where, &rules, (ki_span){input + start, size - start});
    ki_where_free(&where);
}
