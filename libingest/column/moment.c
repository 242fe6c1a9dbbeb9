#include "column/moment.h"

#include <locale.h>
#include <pthread.h>
#include <time.h>

#include "column/number.h"

typedef struct {
    const char *at;
    const char *end;
} cursor;

KI_INLINE bool take(cursor *c, char wanted) {
    bool found = c->at < c->end && *c->at == wanted;
    c->at += found;
    return found;
}

/* `word` is in small letters. */
KI_INLINE bool take_word(cursor *c, const char *word, size_t length) {
    bool found = (size_t)(c->end - c->at) >= length;
    for (size_t i = 0; found && i < length; i++)
        found = (c->at[i] | 0x20) == word[i];
    c->at += found ? length : 0;
    return found;
}

/* Returns how many digits it took, `most` at most. */
KI_INLINE int take_digits(cursor *c, int most, int *out) {
    int count = 0, number = 0;
    for (; count < most && count < c->end - c->at && ki_is_digit(c->at[count]); count++)
        number = number * 10 + (c->at[count] - '0');
    c->at += count;
    *out = number;
    return count;
}

/* The same for at most 2, without a branch on how many: for days and months that is anyone's guess.
 */
KI_INLINE int take_one_or_two(cursor *c, int *out) {
    if (c->end - c->at < 2 || !ki_is_digit(*c->at))
        return take_digits(c, 2, out);
    int first = c->at[0] - '0', second = c->at[1] - '0', both = (unsigned)second < 10;
    *out = first + ((9 * first + second) & -both);
    c->at += 1 + both;
    return 1 + both;
}

KI_INLINE uint32_t three_letters(const char *text) {
    return (uint8_t)text[0] << 16 | (uint8_t)text[1] << 8 | (uint8_t)text[2] | 0x202020;
}

KI_INLINE bool take_month_name(cursor *c, int *month) {
    static const char names[][10] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
    if (c->end - c->at < 3)
        return false;
    uint32_t start = three_letters(c->at);
    int found = 0;
    for (int i = 0; i < 12; i++) /* without a branch, which would be badly predicted */
        found |= (i + 1) & -(start == three_letters(names[i]));
    if (!found)
        return false;
    *month = found;
    c->at += 3;
    const char *rest = names[found - 1] + 3;
    if (c->at < c->end && ki_is_letter(*c->at) && !take_word(c, rest, strlen(rest)) && found == 9)
        take_word(c, "t", 1);
    return true;
}

KI_INLINE bool take_year(cursor *c, ki_moment *out) {
    return take_digits(c, 4, &out->year) == 4;
}

KI_INLINE bool take_date(cursor *c, ki_moment *out) {
    bool year_first = c->end - c->at > 3 && ki_is_digit(c->at[1]) + ki_is_digit(c->at[2]) == 2;
    int first, length = year_first ? take_digits(c, 4, &first) : take_one_or_two(c, &first);
    if (length == 0) { /* January 31, 2024 */
        if (!take_month_name(c, &out->month) || !take(c, ' ') || !take_one_or_two(c, &out->day))
            return false;
        take(c, ',');
        return take(c, ' ') && take_year(c, out);
    }
    if (c->at == c->end || length == 3)
        return false;
    char separator = *c->at++;
    bool slash_or_dash = separator == '/' || separator == '-';
    if (length == 4) {
        out->year = first;
        return slash_or_dash && take_one_or_two(c, &out->month) && take(c, separator) &&
               take_one_or_two(c, &out->day);
    }
    out->day = first;
    bool numbered = take_one_or_two(c, &out->month);
    out->either_order = numbered && slash_or_dash;
    if (numbered ? !slash_or_dash && separator != '.'
                 : (!slash_or_dash && separator != ' ') || !take_month_name(c, &out->month))
        return false;
    return take(c, separator) && take_year(c, out);
}

/* Digits past the sixth may only be zeros. */
KI_INLINE bool take_fraction(cursor *c, int *micros) {
    int length = take_digits(c, 6, micros);
    for (int i = length; i < 6; i++)
        *micros *= 10;
    while (take(c, '0'))
        continue;
    return length > 0;
}

KI_INLINE bool take_zone(cursor *c, ki_moment *out) {
    out->zoned = true;
    if (take_word(c, "z", 1) || take_word(c, "utc", 3))
        return true;
    int hours, minutes = 0, sign = take(c, '+') ? 1 : -take(c, '-');
    if (!sign || take_digits(c, 2, &hours) != 2)
        return false;
    if ((take(c, ':') || c->at < c->end) && take_digits(c, 2, &minutes) != 2)
        return false;
    out->micros -= KI_MICROS_PER_SECOND * 60 * sign * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
}

KI_INLINE bool take_time(cursor *c, ki_moment *out) {
    int hour, minute, second = 0, micros = 0;
    if (!take_one_or_two(c, &hour) || !take(c, ':') || take_digits(c, 2, &minute) != 2)
        return false;
    if (take(c, ':') &&
        (take_digits(c, 2, &second) != 2 || (take(c, '.') && !take_fraction(c, &micros))))
        return false;
    take(c, ' ');
    bool morning = take_word(c, "am", 2);
    if (morning || take_word(c, "pm", 2)) {
        if (hour < 1 || hour > 12)
            return false;
        hour = hour % 12 + (morning ? 0 : 12);
        take(c, ' ');
    }
    out->has_time = true;
    out->micros = KI_MICROS_PER_SECOND * (hour * 3600 + minute * 60 + second) + micros;
    return hour < 24 && minute < 60 && second < 60 && (c->at == c->end || take_zone(c, out));
}

bool ki_moment_parse(ki_span text, ki_moment *out) {
    cursor c = {text.data, text.data + text.size};
    *out = (ki_moment){0};
    if (!take_date(&c, out))
        return false;
    if (c.at == c.end)
        return true;
    take(&c, ',');
    return (take(&c, ' ') || take(&c, 'T')) && take_time(&c, out) && c.at == c.end;
}

static locale_t c_locale;

static void open_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

KI_INLINE bool take_field(cursor *c, int least, int most, int *out) {
    return take_one_or_two(c, out) && *out >= least && *out <= most;
}

/* What strptime() would make of plain numbers and the marks between them, several times as fast. */
static bool take_numbers(cursor *from, const char *format, struct tm *fields) {
    cursor c = *from;
    for (int number = 0; *format; format++) {
        bool fits;
        if (*format != '%') {
            fits = take(&c, *format) && ((uint8_t)*format > ' ' || (uint8_t)*c.at > ' ');
        } else if (*++format == 'Y') {
            fits = take_digits(&c, 4, &number) == 4;
            fields->tm_year = number - 1900;
        } else if (*format == 'm') {
            fits = take_field(&c, 1, 12, &number);
            fields->tm_mon = number - 1;
        } else {
            fits = *format == 'd'   ? take_field(&c, 1, 31, &fields->tm_mday)
                   : *format == 'H' ? take_field(&c, 0, 23, &fields->tm_hour)
                   : *format == 'M' ? take_field(&c, 0, 59, &fields->tm_min)
                                    : *format == 'S' && take_field(&c, 0, 59, &fields->tm_sec);
        }
        if (!fits)
            return false;
    }
    *from = c;
    return true;
}

static bool take_format(cursor *c, const char *format, struct tm *fields) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (take_numbers(c, format, fields))
        return true;
    pthread_once(&once, open_c_locale);
    c->at = c_locale ? strptime_l(c->at, format, fields, c_locale) : NULL;
    return c->at != NULL;
}

bool ki_moment_parse_as(ki_span text, const char *format, ki_moment *out) {
    enum { LONGEST = 128, UNSET = -1000000 };
    char cell[LONGEST], before_fraction[LONGEST];
    const char *fraction = strstr(format, "%f");
    size_t length = fraction ? (size_t)(fraction - format) : strlen(format);
    if (text.size >= LONGEST || length >= LONGEST)
        return false;
    *(char *)mempcpy(cell, text.data, text.size) = '\0';
    *(char *)mempcpy(before_fraction, format, length) = '\0';

    cursor c = {cell, cell + text.size};
    struct tm fields = {.tm_mday = 1, .tm_year = UNSET, .tm_hour = UNSET, .tm_gmtoff = UNSET};
    int micros = 0;
    if (!take_format(&c, before_fraction, &fields) ||
        (fraction && !(take_fraction(&c, &micros) && take_format(&c, fraction + 2, &fields))))
        return false;
    *out = (ki_moment){
        .year = fields.tm_year + 1900,
        .month = fields.tm_mon + 1,
        .day = fields.tm_mday,
        .has_time = fields.tm_hour != UNSET,
        .zoned = fields.tm_gmtoff != UNSET,
    };
    int64_t seconds = (out->has_time ? fields.tm_hour * 3600 : 0) + fields.tm_min * 60 +
                      fields.tm_sec - (out->zoned ? fields.tm_gmtoff : 0);
    out->micros = seconds * KI_MICROS_PER_SECOND + micros;
    /* %Y also takes two digits, which would put 03/04/20 in the first century. */
    return c.at == c.end && fields.tm_sec < 60 && out->year >= 1000;
}

bool ki_moment_parse_epoch(ki_span text, ki_moment *out) {
    ki_number number;
    int64_t micros;
    if (!ki_number_parse(text, '.', &number))
        return false;
    number.exponent += 6;
    if (!ki_number_to_integer(&number, &micros))
        return false;
    int64_t rest = (micros % KI_MICROS_PER_DAY + KI_MICROS_PER_DAY) % KI_MICROS_PER_DAY;
    time_t midnight = (micros / KI_MICROS_PER_DAY - (micros < 0 && rest)) * 86400;
    struct tm fields;
    if (!gmtime_r(&midnight, &fields))
        return false;
    *out = (ki_moment){.year = fields.tm_year + 1900,
                       .month = fields.tm_mon + 1,
                       .day = fields.tm_mday,
                       .micros = rest,
                       .has_time = true,
                       .zoned = true};
    return true;
}
