#include "profile/describe.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "column/print.h"
#include "profile/bins.h"
#include "profile/ranking.h"
#include "profile/sketch.h"

/* A sample that shows a value fewer times says too little of how often it comes. */
enum { MOST_TOP_VALUES = 10, FEWEST_HITS = 8 };

typedef struct {
    const ki_profile *profile;
    ki_type type;
    ki_ranking ranking;
    kingest_column *out;
    bool failed;
} job;

static void append_label(ki_buffer *out, ki_span text) {
    size_t size = ki_utf8_cut(text.data, text.size, KI_LONGEST_LABEL);
    for (const char *at = text.data, *end = at + size; at < end; at++) {
        size_t plain = strnlen(at, (size_t)(end - at));
        ki_buffer_append(out, at, plain);
        if ((at += plain) < end)
            ki_buffer_text(out, "\u2400"); /* the symbol for a NUL */
    }
    ki_buffer_text(out, size < text.size ? "\u2026" : "");
}

static const char *printed(job *j, ki_value value, ki_span text) {
    char *result;
    if (text.size) {
        ki_buffer label = {0};
        append_label(&label, text);
        result = ki_buffer_take(&label);
    } else {
        char digits[KI_LONGEST_VALUE + 1];
        size_t size = ki_print_value(j->type, value, digits);
        digits[size] = 'Z';
        result = strndup(digits, size + j->out->utc);
    }
    j->failed |= !result;
    return result;
}

static const char *printed_entry(job *j, const ki_entries *list, size_t index) {
    return printed(j, ki_entry_at(list, index)->key, ki_entry_text(list, index));
}

/* Sets *length to `count`, or to 0 if there is no memory. */
static void *make_array(job *j, size_t count, size_t element_size, size_t *length) {
    void *array = count ? calloc(count, element_size) : NULL;
    j->failed |= count && !array;
    *length = array ? count : 0;
    return array;
}

static void describe_first(job *j, uint64_t rows) {
    const ki_entries *list = &j->profile->first;
    kingest_strings *first = &j->out->first;
    first->items = make_array(j, KI_MIN(rows, KI_FIRST_ROWS), sizeof(char *), &first->count);
    for (size_t i = 0; i < ki_entry_count(list); i++)
        if (ki_entry_at(list, i)->number < first->count)
            first->items[ki_entry_at(list, i)->number] = printed_entry(j, list, i);
}

static bool is_infinite(const job *j, ki_value value) {
    return ki_type_is_float(j->type) && isinf(value.real);
}

static void describe_moments(job *j, ki_adder *adder) {
    const ki_profile *p = j->profile;
    if (is_infinite(j, p->figures.min) || is_infinite(j, p->figures.max))
        return;
    ki_sums sums = p->sums.size ? *(const ki_sums *)p->sums.data : (ki_sums){0};
    for (size_t i = 0; i < ki_entry_count(&p->tally); i++)
        j->failed |= !ki_adder_add(adder, j->type, &ki_entry_at(&p->tally, i)->key,
                                   &ki_entry_at(&p->tally, i)->number, 1);
    ki_adder_flush(adder, &sums);
    j->out->mean = ki_sums_mean(&sums, p->figures.count);
    if (p->figures.count > 1)
        j->out->stddev = ki_sums_deviation(&sums, p->figures.count);
}

static uint64_t in_the_column(const job *j, uint64_t count) {
    uint64_t total = j->ranking.total;
    return (uint64_t)(((unsigned __int128)count * j->profile->figures.count + total / 2) / total);
}

static void describe_quartiles(job *j) {
    const ki_ranking *r = &j->ranking;
    kingest_strings *quartiles = &j->out->quartiles;
    quartiles->items = make_array(j, 3, sizeof(char *), &quartiles->count);
    uint64_t passed = 0;
    for (size_t quarter = 0, i = 0; quarter < quartiles->count; quarter++) {
        while (4 * passed < (quarter + 1) * r->total)
            passed += r->items[i++].count;
        quartiles->items[quarter] = printed_entry(j, r->list, r->items[i - 1].entry);
    }
}

static void describe_histogram(job *j) {
    const ki_ranking *r = &j->ranking;
    size_t from = is_infinite(j, ki_ranked_value(r, 0));
    size_t to = r->count - is_infinite(j, ki_ranked_value(r, r->count - 1));
    if (from >= to)
        return;
    ki_value min = j->profile->figures.min, max = j->profile->figures.max, starts[KI_MOST_BINS];
    size_t count = ki_choose_bins(j->type, is_infinite(j, min) ? ki_ranked_value(r, from) : min,
                                  is_infinite(j, max) ? ki_ranked_value(r, to - 1) : max, starts);
    kingest_frequencies *bins = &j->out->histogram;
    bins->items = make_array(j, count, sizeof *bins->items, &bins->count);
    for (size_t bin = 0; bin < bins->count; bin++) {
        uint64_t inside = 0;
        while (from < to && (bin + 1 == count ||
                             ki_value_less(j->type, ki_ranked_value(r, from), starts[bin + 1])))
            inside += r->items[from++].count;
        bins->items[bin] =
            (kingest_frequency){printed(j, starts[bin], (ki_span){0}), in_the_column(j, inside)};
    }
}

/* `a` is the later in the ranking, so only text needs comparing. */
static bool goes_before(const job *j, const ki_ranked *a, const ki_ranked *b) {
    const ki_entries *list = j->ranking.list;
    if (a->count != b->count || j->type != KI_STRING)
        return a->count > b->count;
    return ki_label_compare(ki_entry_text(list, a->entry),
                            (const ki_label *)list->labels.data + b->entry) < 0;
}

static void describe_top(job *j) {
    const ki_ranking *r = &j->ranking;
    uint64_t fewest = j->out->estimated ? FEWEST_HITS : r->count > MOST_TOP_VALUES ? 2 : 1;
    const ki_ranked *best[MOST_TOP_VALUES + 1];
    size_t count = 0;
    for (const ki_ranked *item = r->items; item < r->items + r->count; item++) {
        if (item->count < fewest)
            continue;
        size_t place = count;
        for (; place && goes_before(j, item, best[place - 1]); place--)
            best[place] = best[place - 1];
        best[place] = item;
        count += count < MOST_TOP_VALUES;
    }
    kingest_frequencies *top = &j->out->top;
    top->items = make_array(j, count, sizeof *top->items, &top->count);
    for (size_t i = 0; i < top->count; i++)
        top->items[i] = (kingest_frequency){printed_entry(j, r->list, best[i]->entry),
                                            in_the_column(j, best[i]->count)};
}

bool ki_describe(const ki_profile *profile, ki_profiler *profiler, uint64_t rows,
                 kingest_column *out) {
    const ki_profile_figures *figures = &profile->figures;
    job j = {profile, figures->type, .out = out};
    describe_first(&j, rows);
    out->distinct = ki_entry_count(&profile->tally);
    if (!figures->count || !ki_rank(profile, profiler, &j.ranking))
        return !figures->count && !j.failed;
    out->min = printed(&j, figures->min, ki_label_text(&figures->first_text));
    out->max = printed(&j, figures->max, ki_label_text(&figures->last_text));
    if (profile->sketch.size) {
        out->estimated = true;
        out->sample = j.ranking.total;
        uint64_t estimate = (uint64_t)llround(ki_sketch_estimate(&profile->sketch));
        out->distinct = KI_MIN(estimate, figures->count);
    }
    if (j.type == KI_STRING) {
        out->min_length = figures->min_length;
        out->max_length = figures->max_length;
        out->mean_length = (double)figures->total_length / (double)figures->count;
    } else if (!ki_type_is_time(j.type)) {
        describe_moments(&j, &profiler->adder);
    }
    if (j.type != KI_STRING && j.type != KI_BOOL && j.ranking.count) {
        describe_quartiles(&j);
        describe_histogram(&j);
    }
    describe_top(&j);
    return !j.failed;
}
