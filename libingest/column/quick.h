/* The usual spellings of values, eight bytes at a time. Each function returns false for whatever
 * else it meets, which the full parsers then judge. They read up to 40 bytes past a cell's start,
 * and no cell is empty. */
#pragma once

#include "column/decimal.h"
#include "column/moment.h"

#define KI_BYTES(byte) (0x0101010101010101U * (uint64_t)(byte))

/* Eight characters, with each digit turned into its value. */
KI_INLINE uint64_t ki_digit_values(const char *text) {
    return ki_load64(text) ^ KI_BYTES('0');
}

/* The top bit of the first byte that is no digit, and maybe of later bytes. */
KI_INLINE uint64_t ki_non_digits(uint64_t values) {
    return ((values + KI_BYTES(0x76)) | values) & KI_BYTES(0x80);
}

/* Keeps the first `count` values, 1 to 8, behind leading zeros. */
KI_INLINE uint64_t ki_first_digits(uint64_t values, size_t count) {
    return values << ((0 - 8 * count) & 63);
}

/* Bytes 0, 2, 4 and 6 become the two-digit numbers that start there. */
KI_INLINE uint64_t ki_pair_digits(uint64_t values) {
    return values * 10 + (values >> 8);
}

KI_INLINE uint64_t ki_join_digits(uint64_t values) {
    values = ((values * (1 + (10 << 8))) >> 8) & 0x00FF00FF00FF00FFU;
    values = ((values * (1 + (100 << 16))) >> 16) & 0x0000FFFF0000FFFFU;
    return (values * (1 + ((uint64_t)10000 << 32))) >> 32;
}

/* Appends `count` digits, 1 to 16, and notes in `wrong` what is not one. */
KI_INLINE uint64_t ki_more_digits(uint64_t number, const char *text, size_t count,
                                  uint64_t *wrong) {
    static const uint64_t scale[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    if (count > 8) {
        uint64_t values = ki_digit_values(text);
        *wrong |= ki_non_digits(values);
        number = number * scale[8] + ki_join_digits(values);
        text += 8, count -= 8;
    }
    uint64_t values = ki_first_digits(ki_digit_values(text), count);
    *wrong |= ki_non_digits(values);
    return number * scale[count] + ki_join_digits(values);
}

/* An integer that prints back as it is, of at most `most_digits` digits (19 at most). */
KI_INLINE bool ki_quick_integer(const char *text, size_t size, size_t most_digits, int64_t *out) {
    uint64_t negative = *text == '-';
    text += negative, size -= negative;
    if (size - 1 >= most_digits)
        return false;
    uint64_t values = ki_first_digits(ki_digit_values(text), KI_MIN(size, 8));
    uint64_t wrong = ki_non_digits(values) | ((*text == '0') & (size + negative > 1));
    uint64_t number = ki_join_digits(values);
    if (size > 8)
        number = ki_more_digits(number, text + 8, size - 8, &wrong);
    *out = (int64_t)((number ^ (0 - negative)) + negative);
    return !(wrong | (number >> 63));
}

KI_INLINE ki_value ki_signed(double magnitude, uint64_t negative) {
    return (ki_value){.bits = ki_load64(&magnitude) | negative << 63};
}

/* A number without sign or exponent, as digits * 10^-fraction. */
typedef struct {
    uint64_t digits;
    size_t fraction;
    bool exact; /* as a double: few digits */
} ki_mantissa;

/* 123456789.5: eight to fifteen digits, then maybe a point and more, 19 in all. */
KI_INLINE bool ki_quick_large_mantissa(const char *text, size_t size, char mark, ki_mantissa *out) {
    uint64_t wrong = *text == '0', second = ki_non_digits(ki_digit_values(text + 8));
    size_t whole = KI_MIN(size, 8 + (size_t)__builtin_ctzll(second | (uint64_t)1 << 63) / 8);
    size_t marked = whole < size, fraction = size - marked - whole;
    if (size > 20 || (marked && text[whole] != mark))
        return false;
    uint64_t number = ki_more_digits(0, text, whole, &wrong);
    if (fraction)
        number = ki_more_digits(number, text + whole + 1, fraction, &wrong);
    *out = (ki_mantissa){number, fraction, whole + fraction <= 15};
    return !wrong;
}

/* That, or 12.5 or 12: one to seven digits, then maybe a point and more. With `only_thousands`,
 * just those that could also be integers with a point between their thousands: 12 and 1.250. */
KI_INLINE bool ki_quick_mantissa(const char *text, size_t size, char mark, bool only_thousands,
                                 ki_mantissa *out) {
    uint64_t head = ki_digit_values(text);
    if (!ki_non_digits(head) && size >= 8 && !only_thousands)
        return ki_quick_large_mantissa(text, size, mark, out);
    size_t whole = (size_t)__builtin_ctzll(ki_non_digits(head) | (uint64_t)1 << 63) / 8;
    size_t marked = whole < size, count = size - marked, fraction = count - whole;
    bool zero_first = *text == '0';
    if (KI_UNLIKELY((whole - 1 >= count) | (marked & (text[whole] != mark)) |
                    (zero_first & (whole > 1))))
        return false;
    if (only_thousands && marked && (fraction != 3 || whole > 3 || zero_first))
        return false;
    /* The digits after the mark move up to close the gap. */
    uint64_t after = ~(uint64_t)0 << (8 * whole & 63);
    uint64_t values = (head & ~after) | (ki_digit_values(text + 1) & after);
    if (count <= 8) {
        values = ki_first_digits(values, count);
        *out = (ki_mantissa){ki_join_digits(values), fraction, true};
        return !ki_non_digits(values);
    }
    uint64_t wrong = ki_non_digits(values), number = ki_join_digits(values);
    /* Leading zeros make room for more digits: 0.00123456789012345678. */
    if (count > 19 && (count > 22 || number >= 100000))
        return false;
    number = ki_more_digits(number, text + 9, count - 8, &wrong);
    *out = (ki_mantissa){number, fraction, count <= 15 || !number};
    return !wrong;
}

/* Such a mantissa, with a minus or not. */
KI_INLINE bool ki_quick_real(const char *text, size_t size, char mark, bool only_thousands,
                             ki_value *out) {
    uint64_t negative = *text == '-';
    ki_mantissa m;
    double real;
    if (!ki_quick_mantissa(text + negative, size - negative, mark, only_thousands, &m))
        return false;
    if (m.exact)
        real = (double)(int64_t)m.digits / ki_exact_powers_of_ten[m.fraction];
    else if (!ki_decimal_wide(m.digits, -(int64_t)m.fraction, &real))
        return false;
    *out = ki_signed(real, negative);
    return true;
}

/* The same, and then an exponent with a sign and one or two digits: e-05, E+7. */
KI_INLINE bool ki_quick_scientific(const char *text, size_t size, char mark, ki_value *out) {
    uint64_t negative = *text == '-';
    if (size < 4 + negative)
        return false;
    const char *end = text + size;
    size_t two = ki_is_digit(end[-2]), length = size - negative - 3 - two;
    const char *e = text + negative + length;
    int64_t sign = ',' - e[1]; /* the comma lies between the signs */
    ki_mantissa m;
    double real;
    if (!((length > 0) & ((*e | 0x20) == 'e') & (sign * sign == 1) & ki_is_digit(end[-1])) ||
        !ki_quick_mantissa(text + negative, length, mark, false, &m))
        return false;
    int64_t exponent = sign * ((int64_t)two * 10 * (end[-2] - '0') + end[-1] - '0');
    if (!ki_decimal_to_double(m.digits, exponent - (int64_t)m.fraction, &real))
        return false;
    *out = ki_signed(real, negative);
    return true;
}

/* Reads 12:34:56 or 24-01-31 into bytes 0, 3 and 6 of the result. */
KI_INLINE bool ki_quick_triple(const char *text, char separator, uint64_t *out) {
    const uint64_t gaps = 0x0000FF0000FF0000U;
    uint64_t values = ki_digit_values(text) ^ (KI_BYTES(separator ^ '0') & gaps);
    *out = ki_pair_digits(values);
    return !(ki_non_digits(values) | (values & gaps));
}

/* The ten bytes of 2024-01-31. */
KI_INLINE bool ki_quick_date(const char *text, int64_t *days) {
    uint64_t parts;
    if (!(ki_is_digit(text[0]) && ki_is_digit(text[1]) && ki_quick_triple(text + 2, '-', &parts)))
        return false;
    unsigned century = (unsigned)((text[0] - '0') * 10 + (text[1] - '0'));
    return ki_days_from_civil(century * 100 + (uint8_t)parts, (uint8_t)(parts >> 24),
                              (uint8_t)(parts >> 48), days);
}

/* Takes a point and up to six digits from the start of `rest`, if they are there. */
KI_INLINE int64_t ki_quick_fraction(ki_span *rest) {
    uint64_t values = ki_digit_values(rest->data + 1);
    size_t count = (size_t)__builtin_ctzll(ki_non_digits(values) | (uint64_t)1 << 55) / 8;
    count = KI_MIN(count, rest->size - 1);
    if (*rest->data != '.' || !count)
        return 0;
    *rest = (ki_span){rest->data + 1 + count, rest->size - 1 - count};
    return (int64_t)ki_join_digits((values & (((uint64_t)1 << 8 * count) - 1)) << 16);
}

/* Z, " UTC" or +02:00, as seconds ahead of UTC. */
KI_INLINE bool ki_quick_zone(ki_span zone, int64_t *seconds) {
    const char *text = zone.data;
    *seconds = 0;
    if (zone.size != 6)
        return (zone.size == 1 && *text == 'Z') || (zone.size == 4 && !memcmp(text, " UTC", 4));
    uint64_t values = ki_first_digits(ki_digit_values(text + 1) ^ (uint64_t)(':' ^ '0') << 16, 5);
    uint64_t pairs = ki_pair_digits(values);
    int64_t sign = ',' - *text, hours = (uint8_t)(pairs >> 24), minutes = (uint8_t)(pairs >> 48);
    *seconds = sign * (hours * 3600 + minutes * 60);
    return !ki_non_digits(values) & (text[3] == ':') & (sign * sign == 1) & (hours < 24) &
           (minutes < 60);
}

/* 2024-01-31 12:34:56, or with a T, and maybe a fraction; then a zone if, and only if, `utc`. */
KI_INLINE bool ki_quick_timestamp(const char *text, size_t size, bool utc, int64_t *micros) {
    int64_t days, ahead = 0;
    uint64_t parts;
    if (!(size >= 19 && (text[10] == ' ' || text[10] == 'T') &&
          ki_quick_triple(text + 11, ':', &parts) && ki_quick_date(text, &days)))
        return false;
    ki_span rest = {text + 19, size - 19};
    int64_t fraction = rest.size > 1 ? ki_quick_fraction(&rest) : 0;
    if (utc ? !ki_quick_zone(rest, &ahead) : rest.size != 0)
        return false;
    int64_t hour = (uint8_t)parts, minute = (uint8_t)(parts >> 24), second = (uint8_t)(parts >> 48);
    *micros = (days * 86400 + hour * 3600 + minute * 60 + second - ahead) * KI_MICROS_PER_SECOND +
              fraction;
    return (hour < 24) & (minute < 60) & (second < 60);
}

KI_INLINE bool ki_quick_bool(const char *text, size_t size, int64_t *out) {
    static const char words[2][9] = {"\0\0\0false", "\0\0\0\0true"};
    size_t truth = 5 - size;
    *out = (int64_t)truth;
    return truth < 2 &&
           ki_first_digits(ki_load64(text) | KI_BYTES(0x20), size) == ki_load64(words[truth]);
}

/* Whether `a`, if it has 8 to 24 bytes, is the same as `b`. Without a branch. */
KI_INLINE bool ki_quick_same(ki_span a, ki_span b) {
    size_t last = KI_MIN(a.size - 8, 16);
    uint64_t differences = (a.size ^ b.size) | (a.size ^ (last + 8));
    for (size_t half = 0; half <= 2; half++)
        differences |= ki_load64(a.data + last * half / 2) ^ ki_load64(b.data + last * half / 2);
    return !differences;
}
