#include "schema/facts.h"

static ki_facts width_of_type(ki_type type) {
    ki_facts facts = ki_type_is_integer(type)
                         ? ((ki_facts)KI_NOT_INT8 << (type - KI_INT8)) - KI_NOT_INT8
                     : type == KI_FLOAT64 ? KI_NOT_SINGLE
                                          : 0;
    return facts | facts << KI_COMMA_WIDTHS;
}

ki_facts ki_first_facts(const ki_rules *rules) {
    if (!rules->set && !rules->drafted)
        return 0;
    ki_type type = rules->type;
    ki_facts facts = KI_NOT_TYPED | KI_HAS_VALUE;
    if (type == KI_BOOL)
        return facts & ~KI_NOT_BOOL;
    if (ki_type_is_integer(type))
        return (facts & ~(rules->set ? KI_NOT_INTEGER : KI_NOT_NUMBER)) |
               (type == KI_INT64 ? 0 : width_of_type(type));
    if (ki_type_is_float(type))
        return (facts & ~KI_NOT_FLOAT) | KI_HAS_FRACTION;
    if (ki_type_is_time(type))
        facts &= ~(rules->date_format ? KI_NOT_DATE : KI_NOT_DAY_FIRST | KI_NOT_MONTH_FIRST);
    return facts | (type == KI_TIMESTAMP ? KI_HAS_TIME : 0);
}

static ki_reading text_because(ki_doubt doubt) {
    return (ki_reading){.type = KI_STRING, .doubt = doubt};
}

static ki_reading decide_number(ki_facts facts, const ki_rules *rules, bool among_commas) {
    bool point = !ki_all(facts, KI_NOT_POINT), comma = !ki_all(facts, KI_NOT_COMMA);
    ki_facts two_meanings = KI_HAS_COMMA | (among_commas ? KI_HAS_POINT : 0);
    if (point ? comma && (facts & two_meanings) : !(facts & KI_HAS_SURE_COMMA))
        return text_because(KI_DOUBT_DECIMAL);
    ki_reading reading = {.type = rules->type, .decimal_comma = !point};
    if (rules->set)
        return reading;
    bool whole = !(facts & (point ? KI_NOT_POINT_INTEGER : KI_NOT_COMMA_INTEGER));
    if ((facts & KI_HAS_BARE_EXPONENT) && !(facts & KI_HAS_FRACTION))
        return text_because(KI_DOUBT_CODES);
    reading.type = whole                                      ? KI_INT64
                   : rules->float32 && !(facts & KI_HAS_VAST) ? KI_FLOAT32
                                                              : KI_FLOAT64;
    return reading;
}

static ki_reading decide_time(ki_facts facts, const ki_rules *rules) {
    if (ki_all(facts, KI_HAS_ZONE | KI_HAS_NO_ZONE))
        return text_because(KI_MIXED_ZONES);
    bool by_format = !(facts & KI_NOT_FORMAT);
    if (!by_format && (facts & KI_HAS_EITHER_ORDER) &&
        !(facts & (KI_NOT_DAY_FIRST | KI_NOT_MONTH_FIRST)))
        return text_because(KI_DOUBT_ORDER);
    ki_type inferred = facts & KI_HAS_TIME ? KI_TIMESTAMP : KI_DATE;
    return (ki_reading){
        .type = rules->set ? rules->type : inferred,
        .month_first = !by_format && (facts & KI_NOT_DAY_FIRST),
        .by_format = by_format,
        .utc = facts & KI_HAS_ZONE,
    };
}

/* Every cell fits some reading, and no reading fits them all. */
static ki_doubt conflict(ki_facts facts) {
    if (facts & KI_HAS_EITHER_ORDER)
        return KI_MIXED_ORDERS;
    if (ki_all(facts, KI_HAS_HUGE | KI_HAS_FRACTION))
        return KI_MIXED_HUGE;
    return ki_all(facts, KI_HAS_POINT | KI_HAS_COMMA) ? KI_MIXED_DECIMALS : KI_MIXED_KINDS;
}

ki_reading ki_decide_wide(ki_facts facts, const ki_rules *rules, bool among_commas) {
    if ((rules->set || rules->drafted) && ki_type_is_text(rules->type))
        return (ki_reading){.type = rules->type};
    if (facts & KI_HAS_ODD)
        return text_because(KI_NO_DOUBT);
    if (!(facts & KI_HAS_VALUE))
        return text_because(KI_DOUBT_EMPTY);
    if (!(facts & KI_NOT_BOOL))
        return (ki_reading){.type = KI_BOOL};
    if (!ki_all(facts, KI_NOT_NUMBER))
        return decide_number(facts, rules, among_commas);
    if (!ki_all(facts, KI_NOT_DATE))
        return decide_time(facts, rules);
    return text_because(conflict(facts));
}

ki_reading ki_decide(ki_facts facts, const ki_rules *rules, bool among_commas) {
    ki_reading reading = ki_decide_wide(facts, rules, among_commas);
    if (!rules->compact || rules->set)
        return reading;
    ki_facts widths = (reading.decimal_comma ? facts >> KI_COMMA_WIDTHS : facts) & KI_WIDTHS;
    if (reading.type == KI_INT64)
        reading.type = KI_INT8 + __builtin_popcount(widths & ~KI_NOT_SINGLE);
    else if (reading.type == KI_FLOAT64 && !(widths & KI_NOT_SINGLE))
        reading.type = KI_FLOAT32;
    return reading;
}

ki_facts ki_facts_of_type(ki_type type) {
    return ki_type_is_text(type)
               ? KI_HAS_ODD
               : ki_first_facts(&(ki_rules){type, .drafted = true}) | width_of_type(type);
}

ki_advice ki_advise(ki_doubt doubt) {
    static const ki_advice advice[] = {
        [KI_NO_DOUBT] = {"no one spelling fits all of its cells",
                         "--decimal or --date-format names one"},
        [KI_DOUBT_EMPTY] = {"it has no value", "--type sets a type"},
        [KI_DOUBT_DECIMAL] =
            {"nothing shows whether its commas and points mark decimals or thousands",
             "--decimal . or --decimal , settles it"},
        [KI_DOUBT_ORDER] = {"nothing shows whether its dates have the day or the month first",
                            "--date-format %d/%m/%Y or --date-format %m/%d/%Y settles it"},
        [KI_MIXED_DECIMALS] = {"it has both decimal points and decimal commas",
                               "--decimal and --type set one kind aside"},
        [KI_MIXED_ORDERS] =
            {"its dates disagree on the order of day and month, or stand among other values",
             "--date-format and --type set one kind aside"},
        [KI_MIXED_ZONES] = {"some of its times have a zone and some have none",
                            "--type COLUMN=string keeps them as they are"},
        [KI_MIXED_HUGE] = {"it has decimals, and integers that a float64 would change",
                           "--type sets one kind aside"},
        [KI_MIXED_KINDS] = {"it mixes numbers, dates, or true and false",
                            "--type sets aside the rows that do not fit"},
        [KI_DOUBT_CODES] = {"cells like 12E3 may be codes",
                            "--type COLUMN=float64 makes them numbers"},
    };
    return advice[doubt];
}
