#include "column/print.h"

#include <math.h>
#include <stdlib.h>

#include "column/moment.h"
#include "column/shortest.h"

#define ZEROS 0x3030303030303030U
#define E8 UINT64_C(100000000)
#define E16 (E8 * E8)

/* A byte from 0 to 9 for each digit, in the order of reading. Each step halves all parts. */
KI_INLINE uint64_t eight_digits(uint64_t value) {
    uint64_t fours = (uint32_t)value / 10000 | (uint64_t)((uint32_t)value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7F0000007F;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
    return tens | (pairs - 10 * tens) << 8;
}

/* The last `count` of eight digits. */
KI_INLINE char *put_digits(uint64_t digits, unsigned count, char *out) {
    ki_store64(out, (digits | ZEROS) >> (64 - 8 * count));
    return out + count;
}

/* `value` is below 10^8, and gets zeros in front up to `least` digits. */
KI_INLINE char *print_short(uint64_t value, unsigned least, char *out) {
    uint64_t digits = eight_digits(value);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << (64 - 8 * least)) / 8;
    return put_digits(digits, 8 - zeros, out);
}

static char *print_unsigned(uint64_t value, char *out) {
    if (value < E8)
        return print_short(value, 1, out);
    return put_digits(eight_digits(value % E8), 8, print_unsigned(value / E8, out));
}

static char *print_integer(ki_value value, char *out) {
    bool negative = value.integer < 0;
    *out = '-';
    return print_unsigned(negative ? 0 - value.bits : value.bits, out + negative);
}

char *ki_print_wide(__int128 value, char *out) {
    if (value == (int64_t)value)
        return print_integer((ki_value){(int64_t)value}, out);
    uint64_t last = (uint64_t)llabs((int64_t)(value % (int64_t)E8));
    return put_digits(eight_digits(last), 8, ki_print_wide(value / (int64_t)E8, out));
}

static char *print_bool(ki_value value, char *out) {
    memcpy(out, value.bits ? "true " : "false", 6);
    return out + 5 - (value.bits != 0);
}

/* Two pairs of digits, each after a `mark`. */
KI_INLINE char *put_pairs(uint64_t four_digits, uint64_t mark, char *out) {
    four_digits |= (uint32_t)ZEROS;
    ki_store64(out, mark | (four_digits & 0xFFFF) << 8 | mark << 24 | four_digits >> 16 << 32);
    return out + 6;
}

/* The reverse of ki_days_from_civil(), with its years that begin in March. */
static char *print_date(ki_value value, char *out) {
    uint32_t quarter_days = 4 * ((uint32_t)value.bits + 719468) + 3;
    uint32_t century = quarter_days / 146097, in_century = quarter_days % 146097 | 3;
    uint32_t in_year = in_century % 1461 / 4, from_march = (5 * in_year + 2) / 153;
    uint32_t early = from_march >= 10, month = from_march + 3 - 12 * early;
    uint32_t day = in_year - (153 * from_march + 2) / 5 + 1;
    out = print_short(100 * century + in_century / 1461 + early, 4, out);
    return put_pairs(eight_digits(100 * month + day) >> 32, '-', out);
}

static char *print_timestamp(ki_value value, char *out) {
    int64_t days = value.integer / KI_MICROS_PER_DAY, rest = value.integer % KI_MICROS_PER_DAY;
    uint64_t micros = (uint64_t)(rest < 0 ? rest + KI_MICROS_PER_DAY : rest);
    uint32_t seconds = (uint32_t)(micros / KI_MICROS_PER_SECOND);
    uint64_t clock = eight_digits(seconds / 3600 * 10000 + seconds / 60 % 60 * 100 + seconds % 60);
    out = print_date((ki_value){days - (rest < 0)}, out);
    *out = 'T';
    out = put_pairs(clock >> 32, ':', put_digits(clock << 32, 2, out + 1));
    if (micros % KI_MICROS_PER_SECOND == 0)
        return out;
    *out = '.';
    return put_digits(eight_digits(micros % KI_MICROS_PER_SECOND), 6, out + 1);
}

/* Laid out as Python does. `full` is the least number with as many digits as the type can need. */
KI_INLINE char *print_decimal(ki_decimal number, uint64_t full, char *out) {
    int point = number.exponent + (full == E16 ? 17 : 9); /* how many digits come before it */
    bool shorter = number.digits < full;
    uint64_t digits = number.digits * (1 + 9 * (uint64_t)shorter);
    for (point -= shorter; KI_UNLIKELY(digits < full); point--)
        digits *= 10;
    char first = (char)('0' + digits / full);
    uint64_t high = eight_digits(digits % full / (full / E8));
    uint64_t low = full == E16 ? eight_digits(digits % E8) : 0;
    int count = 1 + (int)((low ? 64 + ki_bit_width(low) : ki_bit_width(high)) + 7) / 8;
    unsigned __int128 others = (unsigned __int128)(low | ZEROS) << 64 | high | ZEROS;

    if (point > -4 && point <= 0) {
        memcpy(out, "0.000", 6);
        out += 2 - point;
        *out = first;
        memcpy(out + 1, &others, sizeof others);
        return out + count;
    }
    bool plain = point > 0 && point <= 16;
    int whole = plain ? point : 1;
    *out = first;
    memcpy(out + 1, &others, sizeof others);
    out[whole] = '.';
    others >>= 8 * (whole - 1);
    memcpy(out + whole + 1, &others, sizeof others);
    if (plain)
        return out + 1 + KI_MAX(count, whole + 1);
    out += count + (count > 1);
    memcpy(out, point > 0 ? "e+" : "e-", 3);
    return print_short((uint64_t)abs(point - 1), 2, out + 2);
}

KI_INLINE ki_decimal shortest_float32(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ki_shortest(bits & INT32_MAX, false);
}

KI_INLINE char *print_real(ki_value value, bool wide, char *out) {
    if (KI_UNLIKELY(isnan(value.real)))
        return mempcpy(out, "nan", 3);
    *out = '-';
    out += value.bits >> 63;
    if (KI_UNLIKELY(value.real == 0 || isinf(value.real)))
        return mempcpy(out, value.real == 0 ? "0.0" : "inf", 3);
    return wide ? print_decimal(ki_shortest(value.bits & INT64_MAX, true), E16, out)
                : print_decimal(shortest_float32((float)value.real), E8, out);
}

static char *print_float32(ki_value value, char *out) {
    return print_real(value, false, out);
}

/* Most doubles came from a few decimals. With at most 15 digits, no other spelling is as short. */
static char *print_float64(ki_value value, char *out) {
    double size = fabs(value.real);
    if (!(size >= 1e-4 && size < 1e7))
        return print_real(value, true, out);
    int64_t scaled = (int64_t)(size * 1e8 + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
    if ((double)scaled / 1e8 != size)
        return print_real(value, true, out);
    uint64_t decimals = eight_digits((uint64_t)scaled % E8);
    *out = '-';
    out = print_short((uint64_t)scaled / E8, 1, out + (value.bits >> 63));
    *out = '.';
    put_digits(decimals, 8, out + 1);
    return out + 1 + (ki_bit_width(decimals | 1) + 7) / 8;
}

ki_printer *ki_printer_of(ki_type type) {
    static ki_printer *const printers[KI_TYPE_COUNT] = {
        [KI_BOOL] = print_bool, [KI_FLOAT32] = print_float32,     [KI_FLOAT64] = print_float64,
        [KI_DATE] = print_date, [KI_TIMESTAMP] = print_timestamp,
    };
    if (ki_type_is_float(type))
        ki_decimal_prepare();
    return ki_type_is_integer(type) ? print_integer : printers[type];
}

size_t ki_print_value(ki_type type, ki_value value, char *out) {
    char *end = ki_printer_of(type)(value, out);
    *end = '\0';
    return (size_t)(end - out);
}

/* Spelled without a point, which the caller's locale could misread. */
static double read_slowly(ki_decimal number) {
    char text[KI_LONGEST_VALUE], *end = print_unsigned(number.digits, text);
    *end = 'e';
    *print_integer((ki_value){number.exponent}, end + 1) = '\0';
    return strtod(text, NULL);
}

double ki_float32_as_printed(float value) {
    if (KI_UNLIKELY(value == 0 || !isfinite(value)))
        return value;
    ki_decimal number = shortest_float32(value);
    double read;
    if (KI_UNLIKELY(!ki_decimal_to_double(number.digits, number.exponent, &read)))
        read = read_slowly(number);
    return copysign(read, value);
}
