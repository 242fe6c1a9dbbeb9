#include "column/print.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "column/moment.h"

/* Whole columns come through here, so it avoids printf. */
static char *print_digits(uint64_t value, int least, char *out) {
    char digits[20];
    int count = 0;
    for (; value || count < least; value /= 10)
        digits[count++] = (char)('0' + value % 10);
    while (count)
        *out++ = digits[--count];
    return out;
}

static char *print_three(const int *parts, int first_width, char separator, char *out) {
    out = print_digits((uint64_t)parts[0], first_width, out);
    for (int i = 1; i < 3; i++) {
        *out++ = separator;
        out = print_digits((uint64_t)parts[i], 2, out);
    }
    return out;
}

static char *print_time(int64_t micros, bool with_time, char *out) {
    int64_t fraction =
        (micros % KI_MICROS_PER_SECOND + KI_MICROS_PER_SECOND) % KI_MICROS_PER_SECOND;
    time_t seconds = (micros - fraction) / KI_MICROS_PER_SECOND;
    struct tm at = {0};
    (void)gmtime_r(&seconds, &at); /* cannot fail within the years that we read */
    out = print_three((int[]){at.tm_year + 1900, at.tm_mon + 1, at.tm_mday}, 4, '-', out);
    if (with_time) {
        *out++ = 'T';
        out = print_three((int[]){at.tm_hour, at.tm_min, at.tm_sec}, 2, ':', out);
    }
    if (fraction) {
        *out++ = '.';
        out = print_digits((uint64_t)fraction, 6, out);
    }
    return out;
}

static char *print_real(double value, char *out) {
    char text[KI_LONGEST_VALUE];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    char *comma = strchr(text, ','); /* from the caller's locale */
    if (comma)
        *comma = '.';
    return stpcpy(out, text);
}

size_t ki_print_value(ki_type type, ki_value value, char *out) {
    char *end;
    if (ki_type_is_integer(type)) {
        bool negative = value.integer < 0;
        *out = '-';
        end = print_digits(negative ? 0 - value.bits : value.bits, 1, out + negative);
    } else if (ki_type_is_time(type)) {
        int64_t micros = value.integer * (type == KI_DATE ? KI_MICROS_PER_DAY : 1);
        end = print_time(micros, type == KI_TIMESTAMP, out);
    } else if (ki_type_is_float(type)) {
        end = print_real(value.real, out);
    } else {
        end = stpcpy(out, value.integer ? "true" : "false");
    }
    *end = '\0';
    return (size_t)(end - out);
}
