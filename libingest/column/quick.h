/* The usual spellings of values, eight bytes at a time. Each function returns false for whatever
 * else it meets, which the full parsers then judge. They read up to 24 bytes past a cell's start,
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

/* -12.5 or 12: one to seven digits, then maybe a point and more. With `only_thousands`, just those
 * that could also be integers with a point between their thousands: 12 and 1.250. */
KI_INLINE bool ki_quick_real(const char *text, size_t size, char mark, bool only_thousands,
                             ki_value *out) {
    uint64_t negative = *text == '-';
    text += negative, size -= negative;
    uint64_t head = ki_digit_values(text);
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
        *out = ki_signed((double)(int64_t)ki_join_digits(values) / ki_exact_powers_of_ten[fraction],
                         negative);
        return !ki_non_digits(values);
    }
    uint64_t wrong = ki_non_digits(values), number = ki_join_digits(values);
    /* Leading zeros make room for more digits: 0.00123456789012345678. */
    if (count > 19 && (count > 22 || number >= 100000))
        return false;
    number = ki_more_digits(number, text + 9, count - 8, &wrong);
    if (wrong)
        return false;
    double real;
    if (count <= 15 || !number)
        real = (double)(int64_t)number / ki_exact_powers_of_ten[fraction];
    else if (!ki_decimal_wide(number, -(int64_t)fraction, &real))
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

/* 2024-01-31 12:34:56, or with a T; for `utc`, followed by Z, +00:00 or " UTC". */
KI_INLINE bool ki_quick_timestamp(const char *text, size_t size, bool utc, int64_t *micros) {
    const char *zone = text + 19;
    if (utc ? !((size == 20 && *zone == 'Z') || (size == 23 && !memcmp(zone, " UTC", 4)) ||
                (size == 25 && !memcmp(zone, "+00:00", 6)))
            : size != 19)
        return false;
    int64_t days;
    uint64_t parts;
    if (!((text[10] == ' ' || text[10] == 'T') && ki_quick_triple(text + 11, ':', &parts) &&
          ki_quick_date(text, &days)))
        return false;
    int64_t hour = (uint8_t)parts, minute = (uint8_t)(parts >> 24), second = (uint8_t)(parts >> 48);
    *micros = (days * 86400 + hour * 3600 + minute * 60 + second) * KI_MICROS_PER_SECOND;
    return (hour < 24) & (minute < 60) & (second < 60);
}

KI_INLINE bool ki_quick_bool(const char *text, size_t size, int64_t *out) {
    uint64_t word = ki_first_digits(ki_load64(text) | KI_BYTES(0x20), KI_MIN(size, 8));
    *out = (size == 4) & (word == ki_load64("\0\0\0\0true"));
    return *out | ((size == 5) & (word == ki_load64("\0\0\0false")));
}
