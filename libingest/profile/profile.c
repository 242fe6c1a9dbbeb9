#include "profile/profile.h"

#include <errno.h>

#include "profile/draw.h"
#include "profile/sketch.h"
#include "profile/state.h"

#define EXACT_INTEGERS ((uint64_t)1 << 53)

/* How many values the tally and the sample each hold. These sizes keep the profiles of 2,500
 * columns within about 60 MB. */
static size_t capacity(const ki_profile *p) {
    size_t halvings = ki_bit_width((p->columns - 1) / (p->figures.type == KI_STRING ? 16 : 32));
    return (size_t)8192 >> KI_MIN(halvings, p->figures.type == KI_STRING ? 6 : 4);
}

static size_t sketch_size(const ki_profile *p) {
    return (p->columns <= 1024 ? 32 : 16) * KI_KIB;
}

static ki_type kind_of(ki_type type) {
    return ki_type_is_text(type) ? KI_STRING : ki_type_is_integer(type) ? KI_INT64 : type;
}

static void figures_to_real(ki_profile_figures *figures) {
    figures->type = KI_FLOAT64;
    figures->min.real = (double)figures->min.integer;
    figures->max.real = (double)figures->max.integer;
}

/* The sums and the sketch take an integer and its float alike. */
bool ki_profile_become(ki_profile *p, ki_type type) {
    if (!p->figures.count)
        p->figures.type = kind_of(type);
    if (p->figures.type == KI_INT64 && type == KI_FLOAT64) {
        figures_to_real(&p->figures);
        ki_entries_to_real(&p->tally);
        ki_entries_to_real(&p->sample);
        ki_entries_to_real(&p->first);
    }
    return !p->figures.spoiled && p->figures.type == kind_of(type);
}

bool ki_profile_admit(ki_profile *p, const ki_profile_figures *figures) {
    ki_profile_figures *all = &p->figures, more = *figures;
    if (!more.count)
        return false;
    if (all->count && all->type == KI_FLOAT64 && ki_type_is_integer(more.type))
        figures_to_real(&more);
    all->spoiled = !ki_profile_become(p, more.type) || more.spoiled;
    if (all->spoiled)
        return false;
    if (!all->count || ki_value_less(all->type, more.min, all->min))
        all->min = more.min;
    if (!all->count || ki_value_less(all->type, all->max, more.max))
        all->max = more.max;
    if (more.first_text.size) {
        ki_figures_add_text(all, ki_label_text(&more.first_text), ki_load64(more.first_text.data),
                            more.min_length);
        ki_figures_add_text(all, ki_label_text(&more.last_text), ki_load64(more.last_text.data),
                            more.max_length);
    }
    all->count += more.count;
    all->total_length += more.total_length;
    all->text_size += more.text_size;
    return true;
}

static void summarize(ki_profile *p, ki_profiler *profiler, const ki_value *keys,
                      const uint64_t *counts, size_t count) {
    ki_type type = p->figures.type;
    if (p->sums.size && !ki_adder_add(&profiler->adder, type, keys, counts, count))
        p->sums.failed = true;
    ki_value reals[KI_PROFILE_BATCH];
    for (size_t i = 0; i < count && type == KI_INT64; i++)
        reals[i] = keys[i].bits + EXACT_INTEGERS <= 2 * EXACT_INTEGERS
                       ? (ki_value){.real = (double)keys[i].integer}
                       : keys[i];
    ki_sketch_add(&p->sketch, type == KI_INT64 ? reals : keys, count);
}

static bool fill_with_zeros(ki_buffer *buffer, size_t size) {
    return ki_buffer_reserve(buffer, size) && memset(buffer->data, 0, buffer->size = size);
}

static void count_tally(ki_profile *p, ki_profiler *profiler, const ki_entries *tally) {
    for (size_t i = 0; i < ki_entry_count(tally); i++) {
        const ki_entry *entry = ki_entry_at(tally, i);
        ki_span text = ki_entry_text(tally, i);
        ki_profile_count(p, profiler, (ki_keys){&entry->key, &entry->number, &text, 1});
    }
}

/* False when memory runs out. */
static bool give_up_tally(ki_profile *p, ki_profiler *profiler) {
    if (p->sketch.size)
        return true;
    bool summed = p->figures.type == KI_INT64 || ki_type_is_float(p->figures.type);
    if (ki_entries_failed(&p->tally) || (summed && !fill_with_zeros(&p->sums, sizeof(ki_sums))) ||
        !fill_with_zeros(&p->sketch, sketch_size(p)))
        return false;
    for (size_t i = 0; i < ki_entry_count(&p->tally); i++)
        summarize(p, profiler, &ki_entry_at(&p->tally, i)->key, &ki_entry_at(&p->tally, i)->number,
                  1);
    ki_entries_free(&p->tally);
    return true;
}

void ki_profile_count(ki_profile *p, ki_profiler *profiler, ki_keys k) {
    size_t done = 0;
    for (size_t most = capacity(p); done < k.count && !p->sketch.size; done++)
        if (!ki_entries_tally(&p->tally, (ki_entry){k.keys[done], k.counts ? k.counts[done] : 1},
                              k.texts ? k.texts[done] : (ki_span){0}, most))
            break;
    if (done < k.count && give_up_tally(p, profiler))
        summarize(p, profiler, k.keys + done, k.counts ? k.counts + done : NULL, k.count - done);
}

static void raise_level(ki_profile *p, unsigned level) {
    if (level > p->figures.level)
        ki_entries_keep_below(&p->sample, ki_draw_limit(p->figures.level = level));
}

void ki_profile_expect(ki_profile *p, uint64_t rows, uint64_t values) {
    enum { UNEVENNESS = 64 }; /* more than a draw's count ever strays from its share of the rows */
    if (values == rows)
        raise_level(p, ki_bit_width(rows / (capacity(p) + UNEVENNESS)));
    if (values > capacity(p) / 4)
        ki_entries_reserve(&p->sample, capacity(p) + 1, p->figures.type == KI_STRING);
}

void ki_profile_sample(ki_profile *p, ki_entry entry, ki_span text) {
    ki_entries_add(&p->sample, entry, text);
    while (ki_entry_count(&p->sample) > capacity(p))
        raise_level(p, p->figures.level + 1);
}

bool ki_profile_settle(ki_profile *p, ki_profiler *profiler) {
    ki_adder_flush(&profiler->adder, (ki_sums *)p->sums.data);
    return !ki_entries_failed(&p->tally) && !ki_entries_failed(&p->sample) &&
           !ki_entries_failed(&p->first) && !p->sums.failed && !p->sketch.failed &&
           !profiler->scratch.failed;
}

/* Every shard numbers its rows from 0, so its tickets are turned by where it starts. Or all small
 * shards would offer the same rows. */
static void merge_rows(ki_profile *p, const ki_profile *more, uint64_t first_row) {
    raise_level(p, more->figures.level);
    for (size_t i = 0; i < ki_entry_count(&more->sample); i++) {
        ki_entry entry = *ki_entry_at(&more->sample, i);
        entry.number += ki_draw_ticket(first_row);
        entry.number %= ki_draw_limit(more->figures.level);
        if (entry.number < ki_draw_limit(p->figures.level))
            ki_profile_sample(p, entry, ki_entry_text(&more->sample, i));
    }
    for (size_t i = 0; i < ki_entry_count(&more->first); i++) {
        ki_entry entry = *ki_entry_at(&more->first, i);
        if ((entry.number += first_row) < KI_FIRST_ROWS)
            ki_entries_add(&p->first, entry, ki_entry_text(&more->first, i));
    }
}

bool ki_profile_merge(ki_profile *p, ki_profiler *profiler, ki_profile *more, uint64_t first_row) {
    if (!first_row && p->columns == more->columns) {
        *p = *more;
        *more = (ki_profile){.columns = p->columns};
    }
    if (p->figures.count && p->figures.type == KI_FLOAT64)
        ki_profile_become(more, KI_FLOAT64);
    if (ki_profile_admit(p, &more->figures)) {
        count_tally(p, profiler, &more->tally);
        if (more->sketch.size && give_up_tally(p, profiler))
            ki_sketch_merge(&p->sketch, &more->sketch);
        if (more->sums.size && p->sums.size)
            ki_sums_merge((ki_sums *)p->sums.data, (const ki_sums *)more->sums.data);
        merge_rows(p, more, first_row);
    }
    ki_profile_clear(more);
    return ki_profile_settle(p, profiler);
}

void ki_profile_clear(ki_profile *p) {
    ki_entries_free(&p->tally);
    ki_entries_free(&p->sample);
    ki_entries_free(&p->first);
    ki_buffer_free(&p->sums);
    ki_buffer_free(&p->sketch);
    *p = (ki_profile){.columns = p->columns};
}

void ki_profiler_free(ki_profiler *profiler) {
    ki_adder_free(&profiler->adder);
    ki_buffer_free(&profiler->scratch);
}

static bool transfer(void *bytes, size_t size, bool reading, FILE *file) {
    errno = EIO; /* for a file that is cut short */
    return !size || (reading ? fread(bytes, size, 1, file) : fwrite(bytes, size, 1, file)) == 1;
}

static bool transfer_profile(ki_profile *p, bool reading, FILE *file) {
    ki_buffer *buffers[] = {&p->tally.entries, &p->tally.labels,  &p->sample.entries,
                            &p->sample.labels, &p->first.entries, &p->first.labels,
                            &p->sums,          &p->sketch};
    bool going = transfer(&p->figures, sizeof p->figures, reading, file);
    for (size_t i = 0; i < KI_COUNT(buffers) && going; i++) {
        uint32_t size = (uint32_t)buffers[i]->size;
        going = transfer(&size, sizeof size, reading, file);
        if (going && reading && size)
            going = size <= KI_MIB && ki_buffer_reserve(buffers[i], size);
        if (going)
            going = transfer(buffers[i]->data, buffers[i]->size = size, reading, file);
    }
    return going;
}

bool ki_profile_write(ki_profile *profile, FILE *file) {
    return transfer_profile(profile, false, file);
}

bool ki_profile_read(ki_profile *profile, FILE *file) {
    return transfer_profile(profile, true, file);
}
