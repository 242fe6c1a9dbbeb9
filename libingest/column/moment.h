/* Every spelling of a date, with or without a time. */
#pragma once

#include "base/cpu.h"
#include "column/type.h"

#define KI_MICROS_PER_SECOND INT64_C(1000000)
#define KI_MICROS_PER_DAY (86400 * KI_MICROS_PER_SECOND)

typedef struct {
    int year;
    int month; /* for `either_order`, as if the day came first */
    int day;
    int64_t micros;    /* since midnight, less the zone's offset */
    bool either_order; /* 03/04/2020 */
    bool has_time;
    bool zoned;
} ki_moment;

/* These two leave it to ki_moment_days() to say whether the calendar has such a day. */
bool ki_moment_parse(ki_span text, ki_moment *out);
/* `format` is that of strptime(), with %f for a fraction of a second. */
bool ki_moment_parse_as(ki_span text, const char *format, ki_moment *out);

/* Days since 1970; false if there is no such day in the years 1 to 9999. */
KI_INLINE bool ki_days_from_civil(unsigned year, unsigned month, unsigned day, int64_t *out) {
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (year - 1 > 9998 || month - 1 > 11)
        return false;
    if (KI_UNLIKELY(day - 1 >= lengths[month - 1]) &&
        !(month == 2 && day == 29 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)))
        return false;
    /* Years that begin in March put the leap day last. */
    unsigned early = month <= 2, from_march = month + 12 * early - 3;
    year -= early;
    unsigned days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * from_march + 2) / 5;
    *out = (int64_t)(days + day) - 719469;
    return true;
}

static inline bool ki_moment_days(const ki_moment *moment, bool month_first, int64_t *out) {
    bool swap = month_first && moment->either_order;
    return ki_days_from_civil((unsigned)moment->year,
                              (unsigned)(swap ? moment->day : moment->month),
                              (unsigned)(swap ? moment->month : moment->day), out);
}

/* Seconds since 1970, with a fraction or not, as --date-format %s reads them. */
bool ki_moment_parse_epoch(ki_span text, ki_moment *out);
