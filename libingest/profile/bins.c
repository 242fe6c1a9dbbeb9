#include "profile/bins.h"

#include <math.h>

#include "column/moment.h"

static size_t whole_bins(ki_type type, ki_value min, ki_value max, ki_value *starts) {
    uint64_t range = max.bits - min.bits, width = range / KI_MOST_BINS + 1;
    if (type == KI_TIMESTAMP && width > KI_MICROS_PER_SECOND)
        width += KI_MICROS_PER_SECOND - width % KI_MICROS_PER_SECOND;
    size_t count = range / width + 1;
    for (size_t i = 0; i < count; i++)
        starts[i].bits = min.bits + i * width;
    return count;
}

/* Dividing gives the double that prints as 0.3, where multiplying by 0.1 would not. */
static double scaled(double digits, double exponent) {
    return exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent);
}

/* The width is a round number, and the starts are its multiples. 0 if doubles cannot hold them. */
static size_t round_bins(double min, double max, ki_value *starts) {
    static const double steps[] = {10, 20, 25, 40, 50, 100};
    double least = max / (KI_MOST_BINS - 1) - min / (KI_MOST_BINS - 1);
    double exponent = floor(log10(least)) - 1;
    size_t step = 0, count = 0;
    while (step + 1 < KI_COUNT(steps) && scaled(steps[step], exponent) < least)
        step++;
    double first = floor(min / scaled(steps[step], exponent));
    first -= scaled(first * steps[step], exponent) > min;
    for (; count < KI_MOST_BINS; count++) {
        starts[count].real = scaled((first + (double)count) * steps[step], exponent) + 0.0;
        if (starts[count].real > max)
            break;
        if (!isfinite(starts[count].real) ||
            (count && starts[count].real <= starts[count - 1].real))
            return 0;
    }
    return count && starts[0].real <= min ? count : 0;
}

size_t ki_choose_bins(ki_type type, ki_value min, ki_value max, ki_value *starts) {
    if (!ki_value_less(type, min, max))
        return 0;
    if (!ki_type_is_float(type))
        return whole_bins(type, min, max, starts);
    size_t count = round_bins(min.real, max.real, starts);
    if (!count)
        starts[count++] = min;
    return count;
}
