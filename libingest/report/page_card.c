/* One column's card on the page. */
#include "report/page.h"

enum { MOST_BARS = 5, CHART_HEIGHT = 40 };

typedef struct {
    const kingest_column *column;
    uint64_t values;
} card;

/* For a style, which takes no decimal comma. Any part gets some width. */
static kingest_figure percent(uint64_t part, uint64_t whole) {
    return kingest_show_count(
        part && whole ? KI_MAX(1, (uint64_t)(100.0 * (double)KI_MIN(part, whole) / (double)whole))
                      : 0);
}

static void fill_bar(ki_template bar, const void *of, size_t index) {
    const card *c = of;
    const kingest_frequency *top = &c->column->top.items[index];
    KI_FILL(bar, {"value", .text = kingest_show_value(c->column, top->value).text},
            {"width", .text = percent(top->count, c->values).text},
            {"about", KI_IF(c->column->estimated)},
            {"share", .text = kingest_show_share(top->count, c->values).text});
}

static void fill_example(ki_template item, const void *values, size_t index) {
    KI_FILL(item, {"value", .text = ((const char *const *)values)[index]});
}

/* An SVG path with a bar for each bin, 10 wide. */
static void trace_histogram(const kingest_frequencies *bins, ki_buffer *path) {
    uint64_t tallest = 0;
    for (size_t i = 0; i < bins->count; i++)
        tallest = KI_MAX(tallest, bins->items[i].count);
    for (size_t i = 0; i < bins->count; i++) {
        double share = (double)bins->items[i].count / (double)tallest;
        if (bins->items[i].count)
            ki_buffer_printf(path, "M%zu %dv-%d", 10 * i + 5, CHART_HEIGHT,
                             KI_MAX(1, (int)(share * CHART_HEIGHT)));
    }
}

static const char *quartile(const kingest_column *column, size_t index) {
    return index < column->quartiles.count ? column->quartiles.items[index] : NULL;
}

void ki_fill_card(ki_template template, const void *cards, size_t index) {
    const kingest_column *c = &((const ki_cards *)cards)->columns[index];
    uint64_t rows = ((const ki_cards *)cards)->table->rows_written;
    card shown = {c, rows - c->nulls};
    bool profiled = c->distinct != KINGEST_UNKNOWN_SIZE,
         text = c->max_length != KINGEST_UNKNOWN_SIZE;
    size_t bars =
        c->distinct > MOST_BARS && c->histogram.count ? 0 : KI_MIN(c->top.count, MOST_BARS);
    ki_buffer path = {0};
    if (!bars)
        trace_histogram(&c->histogram, &path);
    KI_FILL(
        template, {"name", .text = c->name}, {"type", .text = c->type},
        {"about", KI_IF(c->estimated)}, {"nulls", .text = kingest_show_share(c->nulls, rows).text},
        {"null_width", .text = percent(c->nulls, rows).text},
        {"distinct", .text = profiled ? kingest_show_count(c->distinct).text : NULL},
        {"bars", KI_EACH(fill_bar, &shown, bars)}, {"histogram", .text = ki_buffer_string(&path)},
        {"chart_width", .text = kingest_show_count(10 * c->histogram.count).text},
        {"examples", KI_EACH(fill_example, c->first.items, bars || path.size ? 0 : c->first.count)},
        {"min", .text = kingest_show_value(c, c->min).text},
        {"max", .text = kingest_show_value(c, c->max).text},
        {"q1", .text = kingest_show_value(c, quartile(c, 0)).text},
        {"median", .text = kingest_show_value(c, quartile(c, 1)).text},
        {"q3", .text = kingest_show_value(c, quartile(c, 2)).text},
        {"mean", .text = kingest_show_real(c->mean).text},
        {"stddev", .text = kingest_show_real(c->stddev).text},
        {"min_length", .text = text ? kingest_show_count(c->min_length).text : NULL},
        {"max_length",
         .text = c->max_length > c->min_length ? kingest_show_count(c->max_length).text : NULL});
    template.out->failed |= path.failed;
    ki_buffer_free(&path);
}
