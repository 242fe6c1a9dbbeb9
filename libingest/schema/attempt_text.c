#include "schema/attempt.h"

#include "base/cpu.h"
#include "base/utf8.h"
#include "schema/judge.h"

/* Judges cells that are stored as text, for as long as they can tell something. */
bool ki_attempt_read_text(ki_attempt *a) {
    if (a->job->rules->set && ki_type_is_text(a->job->rules->type))
        return true;
    ki_evidence *evidence = &a->evidence;
    for (size_t row = 0; row < a->cells.count; row++) {
        if (ki_surely_text(evidence->facts) &&
            !(a->job->count_odd && ki_evidence_wants_counts(evidence)))
            break;
        ki_span cell = ki_cell_text(&a->cells, row);
        ki_facts facts = cell.size ? ki_judge_any(cell, a->job->rules) : 0;
        if (!ki_attempt_learn(a, facts))
            return false;
        evidence->typed += (facts & KI_HAS_VALUE) != 0;
        if (facts == KI_HAS_ODD && evidence->odd++ == 0) {
            size_t size = ki_utf8_cut(cell.data, cell.size, sizeof evidence->odd_text - 1);
            memcpy(evidence->odd_text, cell.data, size);
            evidence->odd_text_cut = size < cell.size;
            evidence->odd_line = row + 1;
        }
    }
    return true;
}

static __attribute__((noinline)) bool inspect_text(ki_attempt *a, ki_span cell) {
    if (ki_is_null(cell))
        return false;
    ki_span trimmed = ki_span_trim(cell);
    a->evidence.null_like += ki_is_null_like(trimmed);
    a->evidence.padded += trimmed.size && trimmed.size != cell.size;
    return true;
}

KI_VECTORIZED static bool store_text(ki_attempt *a, ki_arena *arena, ki_vector *out) {
    enum { ALWAYS = 1, IF_SHORT = 2 };
    static const uint8_t inspect[256] = {
        [' '] = ALWAYS,   ['\t'] = ALWAYS,  ['N'] = IF_SHORT, ['n'] = IF_SHORT,
        ['#'] = IF_SHORT, ['?'] = IF_SHORT, ['\\'] = IF_SHORT};
    const ki_cells cells = a->cells;
    size_t bytes = 0, count = 0;
    for (size_t row = 0; row < cells.count; row++) {
        bytes += cells.cells[row].size;
        count += cells.cells[row].size != 0;
    }
    uint32_t *offsets, size = 0;
    char *text;
    out->count = (uint32_t)count;
    if (!ki_vector_make_text(out, bytes, &offsets, &text, arena))
        return false;
    count = 0;
    for (size_t row = 0; row < cells.count; row++) {
        ki_span cell = ki_cell_text(&cells, row);
        if (!cell.size || (KI_UNLIKELY((inspect[(uint8_t)cell.data[0]] & (cell.size <= 4 ? 3 : 1)) |
                                       (inspect[(uint8_t)cell.data[cell.size - 1]] & ALWAYS)) &&
                           !inspect_text(a, cell))) {
            ki_attempt_mark_null(a, row);
            continue;
        }
        if (cell.size <= 32)
            memcpy(text + size, cell.data, 32);
        else
            memcpy(text + size, cell.data, cell.size);
        offsets[++count] = size += (uint32_t)cell.size;
    }
    out->count = (uint32_t)count;
    a->evidence.nulls = out->rows - count;
    return true;
}

bool ki_attempt_store_text(ki_attempt *a, ki_arena *arena, ki_vector *out) {
    ki_attempt_take_out_nulls(a, false);
    return store_text(a, arena, out);
}
