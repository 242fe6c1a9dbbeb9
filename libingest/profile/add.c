/* From a chunk's vectors, or from its dictionary, to a profile's keys. */
#include "base/hash.h"
#include "profile/draw.h"
#include "profile/state.h"

typedef struct {
    ki_profile *profile;
    ki_profiler *profiler;
    ki_type type; /* of the chunk */
} job;

KI_INLINE ki_value key_of(ki_type type, ki_type kind, ki_value value) {
    if (ki_type_is_float(kind)) /* adding 0 makes -0 the same as 0 */
        value.real = ki_type_is_float(type) ? value.real + 0.0 : (double)value.integer;
    return value;
}

/* `keys` may be `values`. */
KI_VECTORIZED static void make_keys(const job *j, const ki_value *values, size_t count,
                                    ki_value *keys) {
    ki_type kind = j->profile->figures.type;
    if (ki_type_is_float(j->type))
        for (size_t i = 0; i < count; i++)
            keys[i] = key_of(KI_FLOAT64, KI_FLOAT64, values[i]);
    else if (ki_type_is_float(kind) || keys != values)
        for (size_t i = 0; i < count; i++)
            keys[i] = key_of(KI_INT64, kind, values[i]);
}

static void count_numbers(const job *j, const ki_value *values, const uint64_t *counts,
                          size_t count, ki_value *keys) {
    make_keys(j, values, count, keys);
    ki_profile_count(j->profile, j->profiler, (ki_keys){keys, counts, NULL, count});
}

/* The bytes must add up to less than 256. */
KI_INLINE uint64_t sum_of_bytes(uint64_t word) {
    return word * 0x0101010101010101U >> 56;
}

/* In UTF-8 every byte starts a character but those like 10xxxxxx. This counts them in a word. */
KI_INLINE uint64_t continuations(uint64_t word) {
    return sum_of_bytes((word & ~(word << 1) & 0x8080808080808080U) >> 7);
}

KI_INLINE uint64_t characters(ki_span text) {
    typedef int8_t bytes __attribute__((vector_size(16)));
    uint64_t count = text.size, halves[2];
    while (text.size > sizeof(bytes)) {
        bytes sums = {0}, next;
        for (size_t rounds = KI_MIN(15, (text.size - 1) / sizeof next); rounds; rounds--) {
            memcpy(&next, text.data, sizeof next);
            sums -= (bytes)(next < -64);
            text = (ki_span){text.data + sizeof next, text.size - sizeof next};
        }
        memcpy(halves, &sums, sizeof halves);
        count -= sum_of_bytes(halves[0] + halves[1]);
    }
    size_t whole = text.size > 8 ? 8 : 0;
    return count - continuations(whole ? ki_load64(text.data) : 0) -
           continuations(ki_short_text((ki_span){text.data + whole, text.size - whole}));
}

static void count_texts(const job *j, const ki_span *texts, const uint64_t *counts, size_t count) {
    ki_profile_figures *figures = &j->profile->figures;
    ki_value keys[KI_PROFILE_BATCH];
    uint64_t total_length = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        ki_span text = texts[i];
        __builtin_prefetch(texts[KI_MIN(i + 8, count - 1)].data);
        uint64_t start =
            text.size < 8 ? ki_short_text(text) >> (64 - 8 * text.size) : ki_load64(text.data);
        keys[i].bits = ki_hash_text(text);
        uint64_t length = characters(text);
        ki_figures_add_text(figures, text, start, length);
        total_length += length * (counts ? counts[i] : 1);
        size += text.size * (counts ? counts[i] : 1);
    }
    figures->total_length += total_length;
    figures->text_size += size;
    ki_profile_count(j->profile, j->profiler, (ki_keys){keys, counts, texts, count});
}

static void get_values(const ki_vector *vector, size_t from, size_t count, ki_value *out) {
    ki_vector part = *vector;
    part.values = (const char *)vector->values + from * vector->width;
    part.count = (uint32_t)count;
    ki_vector_get_values(&part, out);
}

static void count_bools(const job *j, ki_value *values, size_t count) {
    uint64_t counts[2] = {count, 0};
    for (size_t i = 0; i < count; i++)
        counts[1] += values[i].bits;
    counts[0] -= counts[1];
    for (int64_t value = 0; value < 2; value++)
        count_numbers(j, &(ki_value){value}, &counts[value], counts[value] > 0, values);
}

static void count_vector(const job *j, const ki_vector *vector) {
    ki_span texts[KI_PROFILE_BATCH];
    ki_value values[KI_PROFILE_BATCH];
    for (size_t from = 0; from < vector->count; from += KI_PROFILE_BATCH) {
        size_t count = KI_MIN(KI_PROFILE_BATCH, vector->count - from);
        if (ki_type_is_text(j->type)) {
            for (size_t i = 0; i < count; i++)
                texts[i] = ki_vector_text(vector, from + i);
            count_texts(j, texts, NULL, count);
            continue;
        }
        if (ki_type_is_float(j->type)) { /* stored at full width */
            count_numbers(j, (const ki_value *)vector->values + from, NULL, count, values);
            continue;
        }
        get_values(vector, from, count, values);
        if (j->type == KI_BOOL)
            count_bools(j, values, count);
        else
            count_numbers(j, values, NULL, count, values);
    }
}

/* Adding to one counter again and again would wait on memory each time, so `lanes` take turns. */
KI_INLINE void count_indices(const uint32_t *indices, size_t count, size_t lanes,
                             uint32_t *counters) {
    size_t i = 0;
    for (; i + lanes <= count; i += lanes)
        for (size_t lane = 0; lane < lanes; lane++)
            counters[indices[i + lane] * lanes + lane]++;
    for (; i < count; i++)
        counters[indices[i] * lanes]++;
}

static void count_dictionary(const job *j, const ki_dictionary *dictionary, size_t values) {
    enum { LANES = 8 };
    size_t lanes = dictionary->count <= KI_MIN(4096, values / 32) ? LANES : 1;
    size_t size = dictionary->count * lanes * sizeof(uint32_t);
    uint32_t *counters = (uint32_t *)ki_buffer_reserve(&j->profiler->scratch, size);
    if (!counters)
        return;
    memset(counters, 0, size);
    if (lanes == LANES)
        count_indices((const uint32_t *)dictionary->indices.data, values, LANES, counters);
    else
        count_indices((const uint32_t *)dictionary->indices.data, values, 1, counters);
    for (size_t from = 0; from < dictionary->count; from += KI_PROFILE_BATCH) {
        size_t count = KI_MIN(KI_PROFILE_BATCH, dictionary->count - from);
        uint64_t counts[KI_PROFILE_BATCH];
        ki_value keys[KI_PROFILE_BATCH];
        for (size_t i = 0; i < count; i++) {
            counts[i] = 0;
            for (size_t lane = 0; lane < lanes; lane++)
                counts[i] += *counters++;
        }
        if (ki_type_is_text(j->type))
            count_texts(j, (const ki_span *)dictionary->entries.data + from, counts, count);
        else
            count_numbers(j, (const ki_value *)dictionary->entries.data + from, counts, count,
                          keys);
    }
}

KI_INLINE ki_value value_at(const ki_vector *vector, size_t index) {
    uint64_t word = ki_load64((const char *)vector->values + index * vector->width);
    unsigned unused = 64 - 8 * vector->width;
    return (ki_value){.bits = unused ? vector->min.bits + (word << unused >> unused) : word};
}

/* Finds the values of rows that come in rising order. */
typedef struct {
    const ki_vector *vector;
    uint64_t first_row; /* of the vector */
    size_t words;       /* of its bitmap, whose values are counted */
    size_t values;
} finder;

/* False for a null. */
KI_INLINE bool find_value(const job *j, finder *f, uint64_t row, ki_value *key, ki_span *text) {
    while (row >= f->first_row + f->vector->rows)
        *f = (finder){f->vector + 1, f->first_row + f->vector->rows, 0, 0};
    const ki_vector *vector = f->vector;
    size_t index = row - f->first_row;
    if (!ki_vector_has_value(vector, index))
        return false;
    if (vector->valid) {
        for (; f->words < index / 64; f->words++)
            f->values += (size_t)__builtin_popcountll(ki_load64(vector->valid + 8 * f->words));
        uint64_t before = ki_load64(vector->valid + 8 * f->words) << 1 << (63 - index % 64);
        index = f->values + (size_t)__builtin_popcountll(before);
    }
    *text = ki_type_is_text(j->type) ? ki_vector_text(vector, index) : (ki_span){0};
    *key = text->size ? (ki_value){.bits = ki_hash_text(*text)}
                      : key_of(j->type, j->profile->figures.type, value_at(vector, index));
    return true;
}

/* Without a column, every row has `text`. */
KI_INLINE void take_rows(const job *j, const ki_column *column, ki_span text, uint64_t first_row,
                         uint64_t end) {
    ki_profile *p = j->profile;
    ki_value key = {.bits = column ? 0 : ki_hash_text(text)};
    finder start = {column ? column->vectors : NULL, first_row, 0, 0}, f = start;
    for (uint64_t row = first_row; row < KI_MIN(KI_FIRST_ROWS, end); row++)
        if (!column || find_value(j, &f, row, &key, &text))
            ki_entries_add(&p->first, (ki_entry){key, row}, text);
    f = start;
    for (ki_draw draw = ki_draw_from(first_row);; ki_draw_next(&draw)) {
        ki_draw_narrow(&draw, p->figures.level);
        if (draw.row >= end)
            return;
        if (!column || find_value(j, &f, draw.row, &key, &text))
            ki_profile_sample(p, (ki_entry){key, draw.ticket}, text);
    }
}

bool ki_profile_add(ki_profile *profile, ki_profiler *profiler, const ki_column *column,
                    const ki_dictionary *dictionary, uint64_t first_row) {
    job j = {profile, profiler, column->type};
    ki_profile_figures figures = {column->count, j.type, .min = key_of(j.type, j.type, column->min),
                                  .max = key_of(j.type, j.type, column->max)};
    if (!ki_profile_admit(profile, &figures))
        return true;
    /* The sketch has left the cache since the last chunk, and comes back sooner in order. */
    for (size_t at = 0; at < profile->sketch.size && column->count > KI_PROFILE_BATCH; at += 64)
        __builtin_prefetch(profile->sketch.data + at);
    if (dictionary)
        count_dictionary(&j, dictionary, column->count);
    for (size_t i = 0; i < column->vector_count && !dictionary; i++)
        count_vector(&j, &column->vectors[i]);
    ki_profile_expect(profile, column->rows, column->count);
    take_rows(&j, column, (ki_span){0}, first_row, first_row + column->rows);
    return ki_profile_settle(profile, profiler);
}

bool ki_profile_add_constant(ki_profile *profile, ki_profiler *profiler, ki_span text,
                             uint64_t rows) {
    job j = {profile, profiler, KI_STRING};
    if (!ki_profile_admit(profile, &(ki_profile_figures){rows, .type = KI_STRING}))
        return true;
    count_texts(&j, &text, &rows, 1);
    take_rows(&j, NULL, text, 0, rows);
    return ki_profile_settle(profile, profiler);
}
