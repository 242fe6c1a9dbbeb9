#include "column/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "column/decimal.h"

#define ROOM_FOR_A_DIGIT 1000000000000000000U
#define FAR_EXPONENT 1000000000

KI_INLINE const char *read_digits(const char *at, const char *end, bool fraction,
                                  ki_number *number) {
    const char *first = at;
    uint64_t digits = number->digits;
    for (; at < end && ki_is_digit(*at) && digits < ROOM_FOR_A_DIGIT; at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    number->digits = digits;
    number->exponent -= fraction ? at - first : 0;
    for (; at < end && ki_is_digit(*at); at++) {
        number->truncated |= *at != '0';
        number->exponent += !fraction;
    }
    return at;
}

/* The size of the thousands separator at `at`, or 0. Spreadsheets in much of Europe write a
 * no-break space, wide or narrow. A plain space may as well be a phone number's. */
KI_INLINE size_t separator_size(const char *at, const char *end, char group) {
    ki_span rest = {at, (size_t)(end - at)};
    return at < end && *at == group                    ? 1
           : ki_span_starts_with(rest, "\xC2\xA0")     ? 2
           : ki_span_starts_with(rest, "\xE2\x80\xAF") ? 3
                                                       : 0;
}

/* The part before the decimal mark; NULL if it is badly grouped. */
static const char *read_whole(const char *start, const char *end, char group, ki_number *number) {
    const char *at = read_digits(start, end, false, number);
    number->leading_zero = at - start > 1 && *start == '0';
    size_t separator = separator_size(at, end, group);
    number->grouped = separator > 0;
    if (number->grouped && (at == start || at - start > 3 || *start == '0'))
        return NULL;
    while (separator && separator_size(at, end, group) == separator) {
        const char *digits = at + separator;
        at = read_digits(digits, end, false, number);
        if (at - digits != 3)
            return NULL;
    }
    return at;
}

static bool read_exponent(const char *at, const char *end, ki_number *number) {
    number->has_exponent = true;
    number->signed_exponent = at < end && (*at == '-' || *at == '+');
    bool negative = number->signed_exponent && *at++ == '-';
    const char *first = at;
    int64_t exponent = 0;
    for (; at < end && ki_is_digit(*at); at++)
        exponent = KI_MIN(exponent * 10 + (*at - '0'), FAR_EXPONENT);
    number->exponent += negative ? -exponent : exponent;
    return at > first && at == end && !number->grouped;
}

bool ki_number_parse(ki_span text, char mark, ki_number *out) {
    const char *at = text.data, *end = at + text.size;
    *out = (ki_number){.negative = text.size && *at == '-', .plus = text.size && *at == '+'};
    at += out->negative || out->plus;
    if (at < end && (*at | 0x20) == 'i') {
        size_t length = (size_t)(end - at);
        out->infinite = (length == 3 || length == 8) && strncasecmp(at, "infinity", length) == 0;
        return out->infinite;
    }
    const char *start = at;
    at = read_whole(at, end, mark == '.' ? ',' : '.', out);
    if (!at)
        return false;
    out->has_mark = at < end && *at == mark;
    if (out->has_mark)
        at = read_digits(at + 1, end, true, out);
    out->mantissa = (ki_span){start, (size_t)(at - start)};
    if (out->mantissa.size == (size_t)out->has_mark)
        return false;
    return at == end || ((*at | 0x20) == 'e' && read_exponent(at + 1, end, out));
}

bool ki_number_to_integer(const ki_number *number, int64_t *out) {
    uint64_t digits = number->digits;
    int64_t exponent = digits ? number->exponent : 0;
    for (; exponent < 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    for (; exponent > 0 && digits < ROOM_FOR_A_DIGIT; exponent--)
        digits *= 10;
    *out = (int64_t)(number->negative ? 0 - digits : digits);
    return !number->infinite && !number->truncated && exponent == 0 &&
           digits <= (uint64_t)INT64_MAX + number->negative;
}

/* Spells the number again without a decimal mark, so that the locale plays no part. No double
 * needs more than 768 digits to round by; one more stands for all the rest. */
static double ask_libc(const ki_number *number, ki_type type) {
    enum { MOST_DIGITS = 770, KEPT_DIGITS = 19 };
    char text[MOST_DIGITS + 32];
    size_t count = 0;
    for (size_t i = 0; i < number->mantissa.size; i++) {
        char c = number->mantissa.data[i];
        if (!ki_is_digit(c) || (c == '0' && (count == 0 || count >= MOST_DIGITS)))
            continue;
        count = KI_MIN(count, MOST_DIGITS);
        text[count++] = c;
    }
    int64_t more = count > KEPT_DIGITS ? (int64_t)count - KEPT_DIGITS : 0;
    (void)snprintf(text + count, sizeof text - count, "e%" PRId64, number->exponent - more);
    return type == KI_FLOAT32 ? strtof(text, NULL) : strtod(text, NULL);
}

static double magnitude(const ki_number *number, ki_type type) {
    ki_value value;
    double above;
    if (!number->digits)
        return 0;
    if (!ki_decimal_to_double(number->digits, number->exponent, &value.real))
        return ask_libc(number, type);
    if (number->truncated && !(ki_decimal_to_double(number->digits + 1, number->exponent, &above) &&
                               above == value.real))
        return ask_libc(number, type);
    if (type == KI_FLOAT64)
        return value.real;
    if (ki_is_between_floats(value) || value.real < FLT_MIN || value.real > FLT_MAX)
        return ask_libc(number, type);
    return (float)value.real;
}

bool ki_number_to_real(const ki_number *number, ki_type type, double *out) {
    double value = number->infinite ? INFINITY : magnitude(number, type);
    *out = number->negative ? -value : value;
    return number->infinite || !isinf(value);
}
