#include "schema/width.h"

#include <math.h>

#include "column/decimal.h"
#include "column/print.h"

#define LARGEST_SURE_SINGLE 0x1p24

static bool prints_back(double value) {
    return isinf(value) || (isfinite((float)value) && ki_float32_as_printed((float)value) == value);
}

ki_facts ki_width_of_value(ki_type type, ki_value value) {
    if (!ki_type_is_integer(type))
        return type == KI_FLOAT64 && !prints_back(value.real) ? KI_NOT_SINGLE : 0;
    int64_t n = value.integer;
    bool single = fabs((double)n) <= LARGEST_SURE_SINGLE || prints_back((double)n);
    return (n != (int8_t)n ? KI_NOT_INT8 : 0) | (n != (int16_t)n ? KI_NOT_INT16 : 0) |
           (n != (int32_t)n ? KI_NOT_INT32 : 0) | (single ? 0 : KI_NOT_SINGLE);
}

KI_INLINE bool has_few_decimals(double value, double scale) {
    return (value * scale + 0x1.8p52 - 0x1.8p52) / scale == value;
}

KI_VECTORIZED static bool all_have_few_decimals(const ki_value *values, size_t count,
                                                double scale) {
    int64_t all = 1;
    for (size_t i = 0; i < count; i++)
        all &= has_few_decimals(values[i].real, scale);
    return all;
}

/* Where floats lie closer together than the last decimal place, each such number has its own. */
static bool reals_print_back(const ki_value *values, size_t count, double largest) {
    double gap = (double)nextafterf((float)largest, INFINITY) - (float)largest;
    size_t places = 0;
    while (places + 1 < KI_COUNT(ki_exact_powers_of_ten) &&
           gap * ki_exact_powers_of_ten[places + 1] < 1)
        places++;
    double scale = ki_exact_powers_of_ten[places];
    if (gap < 1 && all_have_few_decimals(values, count, scale))
        return true;
    for (size_t i = 0; i < count; i++)
        if (!(gap < 1 && has_few_decimals(values[i].real, scale)) && !prints_back(values[i].real))
            return false;
    return true;
}

ki_facts ki_width_of_vector(const ki_vector *vector, ki_facts known, ki_value *room) {
    ki_type type = vector->type;
    if (!vector->count || (type != KI_INT64 && type != KI_FLOAT64))
        return 0;
    ki_facts facts = ki_width_of_value(type, vector->min) | ki_width_of_value(type, vector->max);
    bool open = !((known | facts) & KI_NOT_SINGLE);
    if (open && type == KI_FLOAT64) {
        double largest = KI_MAX(fabs(vector->min.real), fabs(vector->max.real));
        facts |= reals_print_back(vector->values, vector->count, largest) ? 0 : KI_NOT_SINGLE;
    } else if (open && KI_MAX(-(double)vector->min.integer, (double)vector->max.integer) >
                           LARGEST_SURE_SINGLE) {
        ki_vector_get_values(vector, room);
        for (size_t i = 0; i < vector->count && !(facts & KI_NOT_SINGLE); i++)
            facts |= ki_width_of_value(type, room[i]);
    }
    return facts | facts << KI_COMMA_WIDTHS;
}
