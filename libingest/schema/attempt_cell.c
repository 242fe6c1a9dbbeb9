/* Cells that no quick reader takes. Those from which there is nothing more to learn need only be
 * parsed; the others go to the judge, whose latest answers are remembered. */
#include "schema/attempt.h"

#include "base/hash.h"
#include "column/number.h"
#include "column/quick.h"
#include "schema/judge.h"

static bool read_settled_real(const ki_attempt *a, ki_span cell, ki_value *value) {
    ki_number n;
    return ki_number_parse(cell, a->reading.decimal_comma ? ',' : '.', &n) && !n.leading_zero &&
           (n.has_mark || n.has_exponent ? ki_mark_is_settled(a)
                                         : cell.size <= 15 && !n.plus && !n.grouped) &&
           ki_number_to_real(&n, a->reading.type, &value->real);
}

/* 1,250 among integers that have shown their commas to be no decimal marks. */
static bool read_settled_integer(const ki_attempt *a, ki_span cell, ki_value *value) {
    ki_number n;
    return ki_all(a->evidence.facts, KI_NOT_COMMA | KI_HAS_COMMA | KI_HAS_FRACTION) &&
           cell.size <= 15 && ki_number_parse(cell, '.', &n) && n.grouped && !n.has_mark &&
           !n.plus && ki_number_to_integer(&n, &value->integer);
}

/* Once the order of day and month is known, or where the cell does not depend on it. */
static bool read_settled_moment(const ki_attempt *a, ki_span cell, ki_value *value) {
    const ki_reading *reading = &a->reading;
    ki_moment moment;
    int64_t days;
    if (a->job->rules->date_format || !ki_moment_parse(cell, &moment) ||
        moment.zoned != reading->utc || (moment.has_time && reading->type == KI_DATE) ||
        (moment.either_order && !(a->evidence.facts & KI_HAS_EITHER_ORDER)) ||
        !ki_moment_days(&moment, reading->month_first, &days))
        return false;
    value->integer = reading->type == KI_DATE ? days : days * KI_MICROS_PER_DAY + moment.micros;
    return true;
}

static bool read_settled(const ki_attempt *a, ki_span cell, ki_value *value) {
    ki_type type = a->reading.type;
    return ki_type_is_float(type)  ? read_settled_real(a, cell, value)
           : ki_type_is_time(type) ? read_settled_moment(a, cell, value)
                                   : type != KI_BOOL && read_settled_integer(a, cell, value);
}

static bool prints_back(ki_type type, ki_span cell, ki_value value) {
    int64_t integer;
    if (ki_type_is_integer(type))
        return ki_quick_integer(cell.data, cell.size, 19, &integer) ||
               (value.integer == INT64_MIN && cell.size == 20);
    return type == KI_DATE && cell.size == 10 && ki_quick_date(cell.data, &integer) &&
           integer == value.integer;
}

static ki_judged *place_in_memory(ki_attempt *a, ki_span cell) {
    ki_judged *judged = a->converter->judged;
    if (!a->remembers)
        memset(judged, 0, sizeof a->converter->judged);
    a->remembers = true;
    return &judged[ki_hash_text(cell) % KI_COUNT(a->converter->judged)];
}

/* False if what it learns overturns the reading. */
static bool judge(ki_attempt *a, ki_span cell, ki_value *value) {
    ki_judged *judged = place_in_memory(a, cell);
    if (ki_span_equal(judged->cell, cell)) {
        *value = judged->value;
        return true;
    }
    value->bits = 0;
    ki_facts facts = ki_judge(cell, a->job->rules, &a->reading, value);
    *judged = (ki_judged){cell, *value};
    if (ki_type_is_integer(a->reading.type) && value->integer == 0 && cell.data[0] == '-')
        a->evidence.losses |= KI_NEGATIVE_ZERO;
    if ((facts & KI_HAS_POINT) && !a->reading.decimal_comma)
        a->evidence.losses |= KI_TOOK_POINT;
    return ki_attempt_learn(a, facts);
}

ki_cell_outcome ki_attempt_read_cell(ki_attempt *a, ki_span cell, ki_value *value) {
    if (ki_is_null(cell))
        return KI_NO_VALUE;
    ki_span trimmed = ki_span_trim(cell);
    if (!trimmed.size || !read_settled(a, trimmed, value)) {
        if (ki_is_null_like(trimmed)) {
            a->evidence.null_like++;
            return KI_NO_VALUE;
        }
        if (!judge(a, trimmed, value))
            return KI_OVERTURNED;
    }
    a->evidence.padded += trimmed.size != cell.size;
    if (!(a->evidence.losses & KI_RESPELLED) && !prints_back(a->reading.type, cell, *value))
        a->evidence.losses |= KI_RESPELLED;
    return KI_STORED;
}
