#include "column/dictionary.h"

#include "base/hash.h"

enum { FIRST_TABLE_BITS = 10, FIRST_FORECAST = 1024, STEP = 256, ENTRIES_IN_CACHE = 4096 };

ki_column ki_column_of(const ki_vector *vectors, size_t vector_count, ki_type type) {
    ki_column column = {.vectors = vectors, .vector_count = vector_count, .type = type};
    for (const ki_vector *vector = vectors; vector < vectors + vector_count; vector++) {
        if (vector->count && !ki_type_is_text(type)) {
            if (!column.count || ki_value_less(type, vector->min, column.min))
                column.min = vector->min;
            if (!column.count || ki_value_less(type, column.max, vector->max))
                column.max = vector->max;
        }
        column.rows += vector->rows;
        column.count += vector->count;
    }
    return column;
}

typedef struct {
    ki_dictionary *dictionary;
    const ki_column *column;
    size_t most_entries;
    size_t next_forecast;
    unsigned table_bits;
} builder;

/* A slot of the hash table; an entry's number is its index + 1. */
typedef struct {
    uint32_t hash;
    uint32_t number;
} slot;

KI_INLINE bool same_text(ki_span a, ki_span b) {
    if (a.size != b.size)
        return false;
    if (a.size <= 8)
        return ki_short_text(a) == ki_short_text(b);
    size_t last = a.size - 8;
    if ((ki_load64(a.data) ^ ki_load64(b.data)) |
        (ki_load64(a.data + last) ^ ki_load64(b.data + last)))
        return false;
    return a.size <= 16 || memcmp(a.data + 8, b.data + 8, last - 8) == 0;
}

static void *zeroed(ki_buffer *buffer, size_t size) {
    buffer->size = 0;
    char *memory = ki_buffer_reserve(buffer, size);
    return memory ? memset(memory, 0, size) : NULL;
}

/* Keeps the table at most a quarter full, where few probes miss, even if the next `more` values are
 * all new. */
static bool make_room(builder *b, size_t more) {
    ki_dictionary *d = b->dictionary;
    size_t old_size = b->table_bits ? (size_t)1 << b->table_bits : 0;
    if (4 * (d->count + more) <= old_size)
        return true;
    b->table_bits =
        KI_MAX(FIRST_TABLE_BITS, ki_bit_width(4 * (d->count + more)) + (old_size < KI_MIB / 16));
    size_t mask = ((size_t)1 << b->table_bits) - 1, kept = 0;
    slot *old = (slot *)ki_buffer_reserve(&d->scratch, (d->count + 1) * sizeof *old);
    if (!old)
        return false;
    for (size_t i = 0; i < old_size; i++) {
        old[kept] = ((const slot *)d->table.data)[i];
        kept += old[kept].number != 0;
    }
    slot *table = zeroed(&d->table, (mask + 1) * sizeof *table);
    for (size_t i = 0; table && i < kept; i++) {
        size_t at = old[i].hash & mask;
        while (table[at].number)
            at = (at + 1) & mask;
        table[at] = old[i];
    }
    return table != NULL;
}

/* Finds the value's entry or adds one. `text` counts unless `number` is not NULL. */
KI_INLINE uint32_t index_of(ki_dictionary *d, size_t mask, uint32_t hash, const ki_value *number,
                            ki_span text) {
    slot *table = (slot *)d->table.data;
    ki_span *texts = (ki_span *)d->entries.data;
    ki_value *numbers = (ki_value *)d->entries.data;
    size_t at = hash & mask;
    for (; table[at].number; at = (at + 1) & mask) {
        uint32_t index = table[at].number - 1;
        if (KI_LIKELY(table[at].hash == hash && (number ? numbers[index].bits == number->bits
                                                        : same_text(texts[index], text))))
            return index;
    }
    if (number) {
        numbers[d->count] = *number;
    } else { /* side by side, the entries stay in the cache */
        texts[d->count] =
            (ki_span){memcpy(d->text.data + d->text.size, text.data, text.size), text.size};
        d->text.size += text.size;
    }
    table[at] = (slot){hash, (uint32_t)++d->count};
    return (uint32_t)d->count - 1;
}

/* Indexes `count` values of a vector from `from` on; `values` holds them unless they are text. */
KI_INLINE void index_by_hash(builder *b, const ki_vector *vector, const ki_value *values,
                             size_t from, size_t count, uint32_t *indices) {
    ki_dictionary d = *b->dictionary; /* a copy can live in registers */
    const slot *table = (const slot *)d.table.data;
    size_t mask = ((size_t)1 << b->table_bits) - 1;
    /* Hashing first lets the slots come from memory side by side, and then the entries. */
    uint32_t hashes[STEP];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = (uint32_t)((values ? ki_hash_pair(values[i].bits, 0)
                                       : ki_hash_text(ki_vector_text(vector, from + i))) >>
                               16);
        __builtin_prefetch(&table[hashes[i] & mask]);
    }
    for (size_t i = 0; !values && d.count > ENTRIES_IN_CACHE && i < count; i++) {
        uint32_t number = table[hashes[i] & mask].number;
        __builtin_prefetch(((const ki_span *)d.entries.data)[number - (number > 0)].data);
    }
    for (size_t i = 0; i < count; i++)
        indices[i] = index_of(&d, mask, hashes[i], values ? &values[i] : NULL,
                              values ? (ki_span){0} : ki_vector_text(vector, from + i));
    *b->dictionary = d;
}

/* Whether the repeats so far are too few for the whole to stay within the limit. Among K equally
 * likely values, n draws give about n * n / 2K repeats while n is small beside K. */
static bool hopeless(builder *b, size_t done) {
    size_t distinct = b->dictionary->count, total = b->column->count;
    if (distinct > b->most_entries)
        return true;
    if (done < b->next_forecast || b->most_entries >= total)
        return false;
    b->next_forecast *= 2;
    double expected = (double)done * (double)done / (4 * (double)b->most_entries);
    double at_this_rate = (double)distinct / (double)done * (double)total;
    return at_this_rate > (double)b->most_entries && expected >= 8 &&
           (double)(done - distinct) < KI_MIN(expected, (double)done / 4);
}

static bool build_by_hash(builder *b, uint32_t *indices) {
    size_t done = 0;
    for (size_t v = 0; v < b->column->vector_count; v++) {
        const ki_vector *vector = &b->column->vectors[v];
        for (size_t from = 0, to; from < vector->count; from = to) {
            to = KI_MIN(from + STEP, vector->count);
            if (!make_room(b, to - from))
                return false;
            if (ki_type_is_text(b->column->type)) {
                index_by_hash(b, vector, NULL, from, to - from, indices + done + from);
            } else {
                ki_value values[STEP];
                ki_vector part = *vector;
                part.values = (const char *)vector->values + from * vector->width;
                part.count = (uint32_t)(to - from);
                ki_vector_get_values(&part, values);
                index_by_hash(b, vector, values, from, to - from, indices + done + from);
            }
            if (hopeless(b, done + to))
                return false;
        }
        done += vector->count;
    }
    return true;
}

KI_INLINE void index_by_offset(ki_dictionary *d, const ki_vector *vector, size_t width,
                               uint32_t *numbers, uint32_t *indices) {
    ki_value *entries = (ki_value *)d->entries.data;
    const char *values = vector->values;
    for (size_t i = 0, count = vector->count; i < count; i++) {
        uint32_t offset = 0;
        memcpy(&offset, values + i * width, width);
        if (KI_UNLIKELY(!numbers[offset])) {
            entries[d->count++].bits = vector->min.bits + offset;
            numbers[offset] = (uint32_t)d->count;
        }
        indices[i] = numbers[offset] - 1;
    }
}

/* Integers of a small range need no hashing. */
static bool build_by_offset(builder *b, size_t range, uint32_t *indices) {
    ki_dictionary *d = b->dictionary;
    uint32_t *table = zeroed(&d->table, (range + 1) * sizeof *table);
    for (size_t v = 0, done = 0; table && v < b->column->vector_count; v++) {
        const ki_vector *vector = &b->column->vectors[v];
        if (!vector->count)
            continue;
        uint32_t *numbers = table + (vector->min.bits - b->column->min.bits);
        if (vector->width == 1)
            index_by_offset(d, vector, 1, numbers, indices + done);
        else if (vector->width == 2)
            index_by_offset(d, vector, 2, numbers, indices + done);
        else
            index_by_offset(d, vector, 4, numbers, indices + done);
        done += vector->count;
        if (hopeless(b, done))
            return false;
    }
    return table != NULL;
}

kingest_status ki_dictionary_build(ki_dictionary *dictionary, const ki_column *column,
                                   size_t most_entries, bool *built, kingest_error *err) {
    builder b = {dictionary, column, most_entries, .next_forecast = FIRST_FORECAST};
    dictionary->count = 0;
    uint32_t *indices =
        (uint32_t *)ki_buffer_reserve(&dictionary->indices, column->count * sizeof *indices);
    if (!indices || !ki_buffer_reserve(&dictionary->entries, column->count * sizeof(ki_span)))
        return ki_out_of_memory(err);
    size_t text_size = 0;
    for (size_t v = 0; ki_type_is_text(column->type) && v < column->vector_count; v++)
        text_size += ki_vector_text_size(&column->vectors[v]);
    dictionary->text.size = 0;
    if (!ki_buffer_reserve(&dictionary->text, text_size))
        return ki_out_of_memory(err);
    uint64_t range = column->max.bits - column->min.bits;
    bool dense = !ki_type_is_text(column->type) && !ki_type_is_float(column->type) &&
                 range < KI_MAX(1024, column->count);
    *built = dense ? build_by_offset(&b, range, indices) : build_by_hash(&b, indices);
    KI_TRY(ki_buffer_check(&dictionary->table, err));
    return ki_buffer_check(&dictionary->scratch, err);
}

void ki_dictionary_free(ki_dictionary *dictionary) {
    ki_buffer_free(&dictionary->entries);
    ki_buffer_free(&dictionary->text);
    ki_buffer_free(&dictionary->indices);
    ki_buffer_free(&dictionary->table);
    ki_buffer_free(&dictionary->scratch);
}
