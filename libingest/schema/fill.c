#include "schema/fill.h"

#include "schema/judge.h"
#include "schema/meaning.h"
#include "schema/width.h"

bool ki_fill_fits(const ki_rules *rules, const ki_reading *reading, ki_value *value) {
    ki_span text = ki_span_trim(ki_span_of(rules->fill));
    if (ki_type_is_text(reading->type) || !text.size)
        return ki_type_is_text(reading->type);
    ki_rules own = ki_rules_for_typed(rules->fill, rules);
    own.type = reading->type;
    own.set = true;
    ki_reading fitted =
        ki_decide(ki_first_facts(&own) | ki_judge(text, &own, NULL, NULL), &own, false);
    if (fitted.type != reading->type || (fitted.utc && !reading->utc))
        return false;
    (void)ki_judge(text, &own, &fitted, value);
    return true;
}

/* What the fill says of types. Its spelling says nothing of the file's. */
static ki_facts own_facts(const ki_rules *rules) {
    ki_span text = ki_span_trim(ki_span_of(rules->fill));
    ki_rules own = ki_rules_for_typed(rules->fill, rules);
    ki_facts facts = text.size ? ki_judge(text, &own, NULL, NULL) : KI_HAS_ODD;
    ki_facts widths = KI_WIDTHS | KI_WIDTHS << KI_COMMA_WIDTHS;
    return (ki_facts_of_type(ki_decide(facts, &own, false).type) & ~widths) | (facts & KI_HAS_ZONE);
}

ki_facts ki_fill_facts(const ki_rules *rules, ki_facts facts, bool among_commas) {
    ki_reading reading = ki_decide_wide(facts, rules, among_commas);
    ki_value value = {0};
    ki_facts gained = 0;
    if (reading.doubt == KI_DOUBT_EMPTY ||
        (!rules->set && !ki_fill_fits(rules, &reading, &value))) {
        gained = own_facts(rules);
        reading = ki_decide_wide(facts | gained, rules, among_commas);
        if (ki_type_is_text(reading.type) || !ki_fill_fits(rules, &reading, &value))
            return KI_HAS_ODD;
    }
    ki_facts width = ki_fill_fits(rules, &reading, &value) && rules->compact
                         ? ki_width_of_value(reading.type, value)
                         : 0;
    return gained | width | width << KI_COMMA_WIDTHS;
}

static bool fill_text(ki_span fill, ki_vector *vector, ki_arena *arena) {
    ki_vector old = *vector;
    size_t size = ki_vector_text_size(&old) + (old.rows - old.count) * fill.size;
    uint32_t *offsets;
    char *text;
    vector->count = old.rows;
    if (size > UINT32_MAX || !ki_vector_make_text(vector, size, &offsets, &text, arena))
        return false;
    for (size_t row = 0, index = 0; row < old.rows; row++) {
        ki_span value = ki_vector_has_value(&old, row) ? ki_vector_text(&old, index++) : fill;
        memcpy(text + offsets[row], value.data, value.size);
        offsets[row + 1] = offsets[row] + (uint32_t)value.size;
    }
    return true;
}

static bool fill_values(ki_value fill, ki_value *values, ki_vector *vector, ki_arena *arena) {
    ki_vector_get_values(vector, values);
    const ki_vector old = *vector;
    for (size_t row = old.rows, index = old.count; row > index; row--) {
        uint64_t there = ki_vector_has_value(&old, row - 1), mask = 0 - there;
        index -= there;
        values[row - 1].bits = (values[index].bits & mask) | (fill.bits & ~mask);
    }
    vector->count = vector->rows;
    return ki_vector_set_values(vector, values, arena);
}

kingest_status ki_fill(ki_converter *converter, const ki_rules *rules, const ki_reading *reading,
                       ki_vector *vector, ki_evidence *evidence, ki_arena *arena,
                       kingest_error *err) {
    ki_value value = {0};
    if (!rules->fill || vector->count == vector->rows || !ki_fill_fits(rules, reading, &value))
        return KINGEST_OK;
    bool text = ki_type_is_text(reading->type);
    if (!(text ? fill_text(ki_span_of(rules->fill), vector, arena)
               : ki_converter_prepare(converter, vector->rows) &&
                     fill_values(value, (ki_value *)converter->values.data, vector, arena)))
        return ki_out_of_memory(err);
    vector->valid = NULL;
    if (text)
        return KINGEST_OK;
    char printed[KI_LONGEST_VALUE];
    (void)ki_print_value(reading->type, value, printed);
    evidence->losses |= strcmp(printed, rules->fill) ? KI_RESPELLED : 0;
    if (reading->type == KI_INT64 && ki_is_huge(value.integer))
        evidence->facts |= KI_NOT_FLOAT | KI_HAS_HUGE;
    return KINGEST_OK;
}
