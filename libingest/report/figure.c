/* Figures for people to read. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/utf8.h"
#include "report/model.h"

kingest_figure kingest_show_bytes(uint64_t bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    kingest_figure figure = {"?"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.95; unit++)
        amount /= 1000;
    if (bytes != KINGEST_UNKNOWN_SIZE)
        (void)snprintf(figure.text, sizeof figure.text, "%.*f %s", unit > 0, amount, units[unit]);
    return figure;
}

kingest_figure kingest_show_count(uint64_t count) {
    kingest_figure figure = {0};
    char digits[24], *to = figure.text;
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return figure;
}

kingest_figure kingest_show_real(double real) {
    kingest_figure figure = {0};
    bool whole = fabs(real) >= 9999.5 && fabs(real) < 1e12;
    if (!isnan(real))
        (void)snprintf(figure.text, sizeof figure.text, whole ? "%.0f" : "%.4g", real);
    return figure;
}

kingest_figure kingest_show_share(uint64_t part, uint64_t whole) {
    kingest_figure figure;
    double percent = 100 * (double)part / (double)KI_MAX(whole, 1);
    bool exact = !part || part == whole;
    if (exact || (percent >= 0.1 && percent <= 99.9))
        (void)snprintf(figure.text, sizeof figure.text, "%.*f%%", !exact, percent);
    else
        figure = percent < 0.1 ? (kingest_figure){"<0.1%"} : (kingest_figure){">99.9%"};
    return figure;
}

kingest_figure kingest_show_value(const kingest_column *column, const char *value) {
    enum { LONGEST_UNROUNDED = 8 };
    kingest_figure figure = {0};
    ki_span text = ki_span_of(value ? value : "");
    if (text.size > LONGEST_UNROUNDED && ki_type_is_float(ki_report_type(column)))
        return kingest_show_real(ki_report_real(value));
    memcpy(figure.text, text.data, ki_utf8_cut(text.data, text.size, sizeof figure.text - 1));
    return figure;
}
