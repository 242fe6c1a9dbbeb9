#include "schema/judge.h"

#include <math.h>
#include <strings.h>

#include "column/moment.h"
#include "column/number.h"
#include "schema/width.h"

bool ki_is_null_like(ki_span cell) {
    static const char words[][5] = {"NA",   "NaN",  "nan",  "N/A",  "n/a",
                                    "#N/A", "null", "NULL", "None", "?"};
    if (ki_is_null(cell))
        return true;
    char first = cell.data[0], word[5] = {0};
    if (cell.size > 4 || ((first | 0x20) != 'n' && first != '#' && first != '?'))
        return false;
    for (size_t i = 0; i < cell.size; i++)
        word[i] = cell.data[i];
    for (size_t i = 0; i < KI_COUNT(words); i++)
        if (memcmp(word, words[i], sizeof word) == 0)
            return word[cell.size - 1] != '\0';
    return false;
}

bool ki_is_named_null(ki_span cell, const ki_rules *rules) {
    for (size_t i = 0; i < rules->nulls.count; i++)
        if (ki_is_token(cell, ki_span_of(rules->nulls.items[i])))
            return true;
    return false;
}

static bool read_bool(ki_span cell, bool lenient, ki_value *value) {
    static const char *const words[] = {"false", "true", "0", "1",   "no",
                                        "yes",   "f",    "t", "0.0", "1.0"};
    size_t count = lenient ? KI_COUNT(words) : 2;
    for (size_t i = 0; i < count; i++) {
        if ((cell.data[0] | 0x20) == words[i][0] && cell.size == strlen(words[i]) &&
            strncasecmp(cell.data, words[i], cell.size) == 0) {
            value->integer = (int64_t)(i % 2);
            return true;
        }
    }
    return false;
}

/* A cell under one decimal mark. Its facts are worded as if that were the point. */
typedef struct {
    bool parsed;
    ki_facts facts;
    ki_value integer;
    ki_value real;
    ki_number number;
} attempt;

static void attempt_number(ki_span cell, char mark, const ki_rules *rules, attempt *out) {
    const ki_number *n = &out->number;
    out->facts = KI_NOT_POINT;
    out->parsed = ki_number_parse(cell, mark, &out->number);
    if (!out->parsed)
        return;
    bool plain = !n->has_mark && !n->has_exponent && !n->infinite;
    if (!rules->set && (n->leading_zero || (plain && n->plus)))
        return;
    int64_t *integer = &out->integer.integer;
    bool whole = (plain || rules->set) && ki_number_to_integer(n, integer);
    bool huge = plain && (!whole || ki_is_huge(*integer));
    ki_type real_type = rules->set ? rules->type : KI_FLOAT64;
    if (rules->set && ki_type_is_integer(rules->type)) {
        int64_t max = ki_type_max(rules->type);
        if (whole && *integer <= max && *integer >= -max - 1)
            out->facts &= ~KI_NOT_POINT_INTEGER;
        return;
    }
    if (whole && !rules->set)
        out->facts &= ~KI_NOT_POINT_INTEGER;
    if ((!huge || real_type == KI_FLOAT32) && ki_number_to_real(n, real_type, &out->real.real))
        out->facts &= ~KI_NOT_POINT_FLOAT;
    out->facts |= (huge ? KI_HAS_HUGE : 0) | (n->has_mark || n->signed_exponent ? KI_HAS_FRACTION
                                              : n->has_exponent ? KI_HAS_BARE_EXPONENT
                                                                : 0);
}

/* What --compact and --float32 ask of a number. */
static ki_facts narrow_facts(const attempt *a, const ki_rules *rules, unsigned shift) {
    bool whole = !(a->facts & KI_NOT_POINT_INTEGER);
    if (rules->set || ki_all(a->facts, KI_NOT_POINT))
        return 0;
    bool vast = rules->float32 && !whole && !a->number.infinite && isinf((float)a->real.real);
    ki_facts width = rules->compact ? ki_width_of_value(whole ? KI_INT64 : KI_FLOAT64,
                                                        whole ? a->integer : a->real)
                                    : 0;
    return (vast ? KI_HAS_VAST : 0) | width << shift;
}

/* 192.168.100.200 */
static bool is_address(const ki_number *number) {
    uint64_t rest = number->digits;
    int parts = 0;
    for (; rest && rest % 1000 <= 255; rest /= 1000)
        parts++;
    return parts == 4 && !rest && !number->has_mark && !number->negative;
}

/* Turns away most words and dates at a glance. */
static bool may_be_number(ki_span cell) {
    size_t at = cell.data[0] == '-' || cell.data[0] == '+';
    while (at < cell.size && ki_is_digit(cell.data[at]))
        at++;
    int next = at < cell.size ? (uint8_t)cell.data[at] : '.';
    return next == '.' || next == ',' || (next | 0x20) == 'e' || (next | 0x20) == 'i' ||
           (at && next > 0x7F); /* a no-break space, perhaps */
}

static ki_facts judge_number(ki_span cell, const ki_rules *rules, const ki_reading *reading,
                             ki_value *value) {
    if (!may_be_number(cell))
        return KI_NOT_NUMBER;
    bool has_point = memchr(cell.data, '.', cell.size),
         has_comma = memchr(cell.data, ',', cell.size);
    attempt point, comma;
    attempt_number(cell, '.', rules, &point);
    if (has_point || has_comma)
        attempt_number(cell, ',', rules, &comma);
    else
        comma = point;
    /* To fit a type that the user set is no reason to take 2.125 for 2125. */
    const attempt *likelier = rules->semicolons && has_comma ? &comma : &point;
    if (!rules->decimal && rules->set && likelier->parsed && ki_all(likelier->facts, KI_NOT_POINT))
        return KI_NOT_NUMBER;
    ki_facts facts =
        point.facts | (comma.facts & ~KI_NOT_POINT) | (comma.facts & KI_NOT_POINT) << 2;
    facts |= rules->decimal == '.' ? KI_NOT_COMMA : rules->decimal == ',' ? KI_NOT_POINT : 0;
    if (ki_all(facts, KI_NOT_NUMBER))
        return KI_NOT_NUMBER;
    if (ki_all(facts, KI_NOT_POINT)) {
        bool sure = rules->decimal ||
                    (comma.number.grouped ? !is_address(&comma.number) : rules->semicolons);
        if (!sure && rules->set)
            return KI_NOT_NUMBER;
        facts |= sure ? KI_HAS_SURE_COMMA : 0;
    }
    if (reading) {
        const attempt *chosen = reading->decimal_comma ? &comma : &point;
        ki_facts unfit =
            ki_type_is_float(reading->type) ? KI_NOT_POINT_FLOAT : KI_NOT_POINT_INTEGER;
        if (!(chosen->facts & unfit))
            *value = ki_type_is_float(reading->type) ? chosen->real : chosen->integer;
        if (!(chosen->facts & unfit) && reading->type == KI_FLOAT32 && !rules->set)
            (void)ki_number_to_real(&chosen->number, KI_FLOAT32, &value->real); /* or it is vast */
    }
    facts |= narrow_facts(&point, rules, 0) | narrow_facts(&comma, rules, KI_COMMA_WIDTHS);
    return facts | (has_point ? KI_HAS_POINT : 0) | (has_comma ? KI_HAS_COMMA : 0);
}

/* Stores the value if `reading` is not NULL. */
static bool read_moment(const ki_moment *moment, bool month_first, const ki_rules *rules,
                        const ki_reading *reading, ki_value *value) {
    int64_t days;
    if (!ki_moment_days(moment, month_first, &days) ||
        (rules->set && rules->type == KI_DATE && moment->micros != 0))
        return false;
    if (reading)
        value->integer =
            reading->type == KI_DATE ? days : days * KI_MICROS_PER_DAY + moment->micros;
    return true;
}

static ki_facts moment_facts(const ki_moment *moment, const ki_rules *rules) {
    bool zoned = moment->zoned && !(rules->set && rules->type == KI_DATE);
    return (moment->has_time ? KI_HAS_TIME : 0) | (zoned ? KI_HAS_ZONE : KI_HAS_NO_ZONE);
}

/* A format such as %d/%m/%Y also settles the order for cells that add a time to it. */
static ki_facts order_against(const char *format) {
    const char *day = format ? strstr(format, "%d") : NULL;
    const char *month = format ? strstr(format, "%m") : NULL;
    if (!day || !month || ki_starts_with(format, "%Y"))
        return 0;
    return day < month ? KI_NOT_MONTH_FIRST : KI_NOT_DAY_FIRST;
}

static ki_facts judge_time(ki_span cell, const ki_rules *rules, const ki_reading *reading,
                           ki_value *value) {
    ki_facts facts = KI_NOT_DATE;
    ki_moment moment;
    const char *format = rules->date_format;
    const ki_reading *usual = reading && !reading->by_format ? reading : NULL;
    if (ki_moment_parse(cell, &moment)) {
        ki_facts against = moment.either_order ? order_against(format) : 0;
        for (int month_first = 0; month_first < 2; month_first++) {
            ki_facts order = month_first ? KI_NOT_MONTH_FIRST : KI_NOT_DAY_FIRST;
            const ki_reading *wanted = usual && usual->month_first == month_first ? usual : NULL;
            if (order != against && read_moment(&moment, month_first, rules, wanted, value))
                facts &= ~order;
        }
        if (facts != KI_NOT_DATE)
            facts |= moment_facts(&moment, rules) | (moment.either_order ? KI_HAS_EITHER_ORDER : 0);
    }
    if (format &&
        (strcmp(format, "%s") == 0 ? ki_moment_parse_epoch(cell, &moment)
                                   : ki_moment_parse_as(cell, format, &moment)) &&
        read_moment(&moment, false, rules, usual ? NULL : reading, value))
        facts = (facts & ~KI_NOT_FORMAT) | moment_facts(&moment, rules);
    return facts;
}

ki_facts ki_judge(ki_span cell, const ki_rules *rules, const ki_reading *reading, ki_value *value) {
    bool any = !rules->set;
    ki_type type = rules->type;
    ki_value unused;
    if (any || ki_type_is_integer(type) || ki_type_is_float(type)) {
        ki_facts facts = judge_number(cell, rules, reading, value);
        if (facts != KI_NOT_NUMBER)
            return facts | KI_HAS_VALUE | KI_NOT_BOOL | KI_NOT_DATE;
    }
    if ((any || type == KI_BOOL) && read_bool(cell, rules->set, reading ? value : &unused))
        return KI_HAS_VALUE | KI_NOT_NUMBER | KI_NOT_DATE;
    if (any || ki_type_is_time(type)) {
        ki_facts facts = judge_time(cell, rules, reading, value);
        if (facts != KI_NOT_DATE)
            return facts | KI_HAS_VALUE | KI_NOT_BOOL | KI_NOT_NUMBER;
    }
    return KI_HAS_ODD;
}

ki_facts ki_judge_any(ki_span cell, const ki_rules *rules) {
    ki_span trimmed = ki_span_trim(cell);
    if (ki_is_null_like(trimmed) || ki_is_named_null(cell, rules))
        return 0;
    return ki_judge(trimmed, rules, NULL, NULL);
}
