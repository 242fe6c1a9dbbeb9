#include "schema/convert.h"

#include "schema/attempt.h"
#include "schema/fill.h"
#include "schema/judge.h"
#include "schema/width.h"

void ki_apply_cell_flags(const ki_rules *rules, ki_cells *cells) {
    for (size_t i = 0; i < rules->nulls.count; i++) {
        ki_span token = ki_span_of(rules->nulls.items[i]);
        for (size_t row = 0; row < cells->count; row++)
            if (ki_is_token(ki_cell_text(cells, row), token))
                cells->cells[row].size = 0;
    }
    for (size_t row = 0; rules->trim && row < cells->count; row++) {
        ki_span cell = ki_span_trim(ki_cell_text(cells, row));
        cells->cells[row] = (ki_cell){(uint32_t)(cell.data - cells->text), (uint32_t)cell.size};
    }
}

static void narrow(ki_converter *converter, ki_conversion *job, ki_vector *vector) {
    ki_facts *facts = &job->evidence.facts;
    *facts |= ki_width_of_vector(vector, *facts, (ki_value *)converter->values.data);
    ki_type type = ki_decide(*facts, job->rules, job->among_commas).type;
    if (type == KI_FLOAT32 && vector->type == KI_FLOAT64) {
        ki_value *values = (ki_value *)vector->values; /* just made, so no one else's yet */
        for (size_t i = 0, count = vector->count; i < count; i++)
            values[i].real = (float)values[i].real;
        vector->min.real = (float)vector->min.real;
        vector->max.real = (float)vector->max.real;
    }
    vector->type = type;
}

kingest_status ki_convert(ki_converter *converter, ki_conversion *job, ki_cells *cells,
                          ki_arena *arena, ki_vector *out, kingest_error *err) {
    const ki_rules *rules = job->rules;
    ki_apply_cell_flags(rules, cells);
    ki_attempt a = {.evidence.facts = job->evidence.facts};
    bool text;
    do {
        if (!ki_converter_prepare(converter, cells->count))
            return ki_out_of_memory(err);
        ki_facts facts = a.evidence.facts;
        a = (ki_attempt){converter,
                         job,
                         *cells,
                         ki_decide_wide(facts, rules, job->among_commas),
                         .evidence.facts = facts,
                         .valid = (uint8_t *)converter->valid.data};
        text = ki_type_is_text(a.reading.type);
    } while (!(text ? ki_attempt_read_text : ki_attempt_read_typed)(&a));
    *out = (ki_vector){.rows = (uint32_t)cells->count, .type = a.reading.type};
    if (!(text ? ki_attempt_store_text : ki_attempt_store_typed)(&a, arena, out) ||
        !ki_vector_set_valid(out, a.valid, arena))
        return ki_out_of_memory(err);
    job->evidence = a.evidence;
    /* Text that is in doubt may yet be read as something else, so the finish fills that. */
    if (!text || ki_surely_text(a.evidence.facts))
        KI_TRY(ki_fill(converter, rules, &a.reading, out, &job->evidence, arena, err));
    if (rules->compact && !text)
        narrow(converter, job, out);
    return KINGEST_OK;
}

bool ki_converter_prepare(ki_converter *converter, size_t rows) {
    char *valid = ki_buffer_reserve(&converter->valid, rows / 8 + 1);
    if (valid)
        memset(valid, 0xFF, rows / 8 + 1);
    return valid && ki_buffer_reserve(&converter->values, rows * sizeof(ki_value)) &&
           ki_buffer_reserve(&converter->kept, rows * (sizeof(ki_cell) + sizeof(uint32_t))) &&
           ki_buffer_reserve(&converter->cells, rows * sizeof(ki_cell));
}

void ki_converter_free(ki_converter *converter) {
    ki_buffer_free(&converter->values);
    ki_buffer_free(&converter->valid);
    ki_buffer_free(&converter->cells);
    ki_buffer_free(&converter->kept);
}
