#include "schema/meaning.h"

#include "base/hash.h"
#include "column/quick.h"
#include "schema/judge.h"

static ki_meaning meaning_of(ki_type type, ki_value value) {
    if (type == KI_DATE)
        return (ki_meaning){KI_TIMESTAMP, {value.integer * KI_MICROS_PER_DAY}};
    if (!ki_type_is_float(type))
        return (ki_meaning){ki_type_is_integer(type) ? KI_INT64 : type, value};
    bool whole =
        value.real >= -0x1p63 && value.real < 0x1p63 && (double)(int64_t)value.real == value.real;
    return whole ? (ki_meaning){KI_INT64, {(int64_t)value.real}} : (ki_meaning){KI_FLOAT64, value};
}

static bool read_quickly(ki_span cell, const ki_rules *rules, bool among_commas, ki_meaning *out) {
    ki_value value;
    ki_type type = KI_STRING;
    if (rules->date_format)
        return false;
    if (ki_quick_integer(cell.data, cell.size, 19, &value.integer))
        type = KI_INT64;
    else if (!among_commas && rules->decimal != ',' &&
             ki_quick_real(cell.data, cell.size, '.', false, &value))
        type = KI_FLOAT64;
    else if (cell.size == 10 && ki_quick_date(cell.data, &value.integer))
        type = KI_DATE;
    else if (ki_quick_timestamp(cell.data, cell.size, false, &value.integer))
        type = KI_TIMESTAMP;
    if (type != KI_STRING)
        *out = meaning_of(type, value);
    return type != KI_STRING;
}

static void add_meaning(ki_meanings *out, ki_span cell, const ki_rules *rules, ki_reading reading) {
    ki_value value = {0};
    if (ki_type_is_text(reading.type))
        return;
    (void)ki_judge(cell, rules, &reading, &value);
    out->items[out->count++] = meaning_of(reading.type, value);
}

ki_meanings ki_cell_meanings(ki_span cell, const ki_rules *rules, bool among_commas) {
    ki_meanings out = {.count = 1};
    if (read_quickly(cell, rules, among_commas, out.items))
        return out;
    out.count = 0;
    cell = ki_span_trim(cell);
    if (ki_is_null_like(cell))
        return out;
    /* A set type takes more spellings, but neither rounds the cell nor hides what it says. */
    ki_rules own = {.type = rules->type == KI_FLOAT32 ? KI_FLOAT64 : rules->type,
                    .set = ki_can_misfit(rules),
                    .semicolons = rules->semicolons,
                    .decimal = rules->decimal,
                    .date_format = rules->date_format};
    ki_facts facts = ki_first_facts(&own) | ki_judge(cell, &own, NULL, NULL) | KI_HAS_FRACTION;
    ki_reading reading = ki_decide(facts, &own, among_commas);
    if (reading.doubt == KI_DOUBT_ORDER ||
        (reading.doubt == KI_DOUBT_DECIMAL && !ki_all(facts, KI_NOT_POINT))) {
        out.doubt = reading.doubt;
        add_meaning(&out, cell, &own,
                    ki_decide(facts | KI_NOT_COMMA | KI_NOT_MONTH_FIRST, &own, false));
        reading =
            ki_decide(facts | KI_NOT_POINT | KI_HAS_SURE_COMMA | KI_NOT_DAY_FIRST, &own, false);
    }
    add_meaning(&out, cell, &own, reading);
    return out;
}

ki_span ki_meaning_key(ki_meaning meaning, char room[KI_LONGEST_VALUE]) {
    if (meaning.type == KI_INT64)
        return (ki_span){room, ki_print_value(KI_INT64, meaning.value, room)};
    room[0] = (char)0xFF; /* never in UTF-8 */
    room[1] = (char)meaning.type;
    ki_store64(room + 2, meaning.value.bits);
    return (ki_span){room, 2 + sizeof meaning.value};
}

uint64_t ki_cell_hash(ki_span cell, const ki_rules *rules, bool among_commas) {
    if (ki_is_null_like(ki_span_trim(cell)))
        return 0;
    ki_meanings meanings = ki_cell_meanings(cell, rules, among_commas);
    return meanings.count == 1 ? ki_hash_pair(meanings.items->value.bits, meanings.items->type)
                               : ki_hash_text(cell);
}

ki_rules ki_rules_for_typed(const char *text, const ki_rules *column) {
    return (ki_rules){.decimal = column->decimal == ',' && strchr(text, ',') ? ',' : '.',
                      .date_format = column->date_format};
}
