#include "schema/mend.h"

#include "column/moment.h"
#include "column/print.h"

static kingest_status parse_text(ki_converter *converter, ki_conversion *job, ki_vector *vector,
                                 ki_arena *arena, kingest_error *err) {
    ki_cells cells = {vector->text, (ki_cell *)converter->cells.data, vector->rows};
    const uint32_t *offset = vector->values;
    for (size_t row = 0; row < cells.count; row++) {
        bool has_value = ki_vector_has_value(vector, row);
        cells.cells[row] = (ki_cell){offset[0], has_value ? offset[1] - offset[0] : 0};
        offset += has_value;
    }
    return ki_convert(converter, job, &cells, arena, vector, err);
}

static bool print_values(const ki_value *values, ki_vector *vector, ki_arena *arena) {
    char sample[KI_LONGEST_VALUE], *text;
    size_t longest = ki_print_value(vector->type, vector->min, sample);
    size_t other = ki_print_value(vector->type, vector->max, sample);
    uint32_t *offsets;
    if (!ki_vector_make_text(vector, vector->count * KI_MAX(longest, other), &offsets, &text,
                             arena))
        return false;
    for (size_t i = 0; i < vector->count; i++)
        offsets[i + 1] =
            offsets[i] + (uint32_t)ki_print_value(vector->type, values[i], text + offsets[i]);
    vector->type = KI_STRING;
    return true;
}

static bool widen_values(ki_value *values, ki_type type, ki_vector *vector, ki_arena *arena) {
    for (size_t i = 0; i < vector->count; i++) {
        if (type == KI_TIMESTAMP)
            values[i].integer *= KI_MICROS_PER_DAY;
        else if (vector->type == KI_FLOAT32)
            values[i].real = ki_float32_as_printed((float)values[i].real);
        else
            values[i].real =
                type == KI_FLOAT32 ? (float)values[i].integer : (double)values[i].integer;
    }
    vector->type = type;
    return ki_vector_set_values(vector, values, arena);
}

kingest_status ki_mend(ki_converter *converter, const ki_rules *rules, ki_facts facts,
                       bool among_commas, ki_vector *vector, uint32_t *losses, ki_arena *arena,
                       kingest_error *err) {
    ki_type type = ki_decide(facts, rules, among_commas).type;
    if (!vector->count || (ki_type_is_integer(vector->type) && ki_type_is_integer(type)))
        vector->type = type;
    if (vector->type == type)
        return KINGEST_OK;
    if (!ki_converter_prepare(converter, vector->rows))
        return ki_out_of_memory(err);
    if (ki_type_is_text(vector->type)) {
        ki_rules unfilled = *rules; /* a fill could add to the facts */
        unfilled.fill = NULL;
        ki_conversion job = {&unfilled, among_commas, .evidence.facts = facts};
        KI_TRY(parse_text(converter, &job, vector, arena, err));
        *losses |= job.evidence.losses;
        return vector->type == type
                   ? KINGEST_OK
                   : ki_fail(err, KINGEST_EINTERNAL, "a staged value changed type");
    }
    ki_value *values = (ki_value *)converter->values.data;
    ki_vector_get_values(vector, values);
    *losses |= type == KI_STRING ? 0 : KI_RESPELLED;
    *losses |= type == KI_FLOAT32 && rules->float32 ? KI_ROUNDED : 0;
    bool stored = type == KI_STRING ? print_values(values, vector, arena)
                                    : widen_values(values, type, vector, arena);
    return stored ? KINGEST_OK : ki_out_of_memory(err);
}
