#include "column/arrange.h"

#include "base/cpu.h"

enum { TEXT_WIDTH = 0, LOOK_AHEAD = 8 };

KI_INLINE uint64_t value_at(const ki_vector *vector, size_t index, size_t width) {
    uint64_t stored = 0;
    memcpy(&stored, (const char *)vector->values + index * width, width);
    return width < sizeof stored ? vector->min.bits + stored : stored;
}

bool ki_arranger_sort(ki_arranger *a, const ki_column *numbers, size_t limit) {
    uint32_t *places = (uint32_t *)ki_buffer_reserve(&a->places, numbers->rows * sizeof *places);
    ki_stretch *tallies = (ki_stretch *)ki_buffer_reserve(&a->tallies, limit * sizeof *tallies);
    if (!places || !tallies)
        return false;
    memset(tallies, 0, limit * sizeof *tallies);
    uint32_t *next = places;
    for (size_t v = 0; v < numbers->vector_count; v++) {
        ki_vector vector = numbers->vectors[v];
        for (size_t i = 0; i < vector.count; i++) {
            *next =
                (uint32_t)(vector.width == 1 ? value_at(&vector, i, 1) : value_at(&vector, i, 2));
            tallies[*next++].rows++;
        }
    }
    for (uint32_t number = 0, first = 0; number < limit; first += tallies[number++].rows)
        tallies[number].first = first;
    for (size_t row = 0; row < numbers->rows; row++)
        places[row] = tallies[places[row]].first++;
    a->stretches = tallies;
    a->stretch_count = 0;
    for (uint32_t number = 0; number < limit; number++) {
        ki_stretch tally = tallies[number];
        if (tally.rows)
            tallies[a->stretch_count++] =
                (ki_stretch){number, tally.first - tally.rows, tally.rows};
    }
    return true;
}

KI_INLINE void put_slot(void *slots, size_t place, const ki_vector *vector, size_t index,
                        size_t width) {
    if (width == TEXT_WIDTH)
        ((ki_span *)slots)[place] = ki_vector_text(vector, index);
    else
        ((ki_value *)slots)[place].bits = value_at(vector, index, width);
}

/* Takes a copy of the vector, so that stores cannot seem to change it. A null's slot gets the next
 * value, which spares a branch. */
KI_INLINE void load_vector(const ki_arranger *a, ki_vector vector, const uint32_t *places,
                           size_t width) {
    void *slots = a->slots.data;
    uint8_t *present = (uint8_t *)a->present.data;
    if (!a->has_nulls) {
        for (size_t row = 0; row < vector.rows; row++)
            put_slot(slots, places[row], &vector, row, width);
        return;
    }
    size_t row = 0;
    for (size_t index = 0; index < vector.count; row++) {
        bool has_value = ki_vector_has_value(&vector, row);
        put_slot(slots, places[row], &vector, index, width);
        present[places[row]] = has_value;
        index += has_value;
    }
    for (; row < vector.rows; row++)
        present[places[row]] = false;
}

bool ki_arranger_load(ki_arranger *a, const ki_column *column) {
    bool text = ki_type_is_text(column->type);
    a->type = column->type;
    a->has_nulls = column->count < column->rows;
    if (!ki_buffer_reserve(&a->slots, column->rows * (text ? sizeof(ki_span) : sizeof(ki_value))) ||
        !ki_buffer_reserve(&a->present, column->rows))
        return false;
    const uint32_t *places = (const uint32_t *)a->places.data;
    for (const ki_vector *v = column->vectors; v < column->vectors + column->vector_count; v++) {
        if (text)
            load_vector(a, *v, places, TEXT_WIDTH);
        else if (v->width == 1)
            load_vector(a, *v, places, 1);
        else if (v->width == 2)
            load_vector(a, *v, places, 2);
        else if (v->width == 4)
            load_vector(a, *v, places, 4);
        else
            load_vector(a, *v, places, 8);
        places += v->rows;
    }
    return true;
}

/* Moves *slots to a copy without the nulls, and gives the vector its count and bitmap. */
KI_INLINE bool drop_nulls(ki_arranger *a, size_t first, const char **slots, size_t size,
                          ki_vector *out, ki_arena *arena) {
    size_t rows = out->rows, count = 0;
    char *kept = ki_buffer_reserve(&a->kept, rows * (size + 1));
    if (!kept)
        return false;
    const char *from = *slots, *present = a->present.data + first;
    for (size_t row = 0; row < rows; count += (size_t)present[row++])
        memcpy(kept + count * size, from + row * size, size);
    uint8_t *valid = (uint8_t *)kept + rows * size;
    for (size_t row = 0; row < rows; row += 8) {
        uint64_t flags = ki_load64(present + row) << 8 * (8 - KI_MIN(8, rows - row));
        /* The product gathers the low bits of eight bytes in its top byte. */
        valid[row / 8] = (uint8_t)(flags * 0x0102040810204080U >> (64 - KI_MIN(8, rows - row)));
    }
    *slots = kept;
    out->count = (uint32_t)count;
    return ki_vector_set_valid(out, valid, arena);
}

static bool set_texts(ki_vector *out, const ki_span *texts, ki_arena *arena) {
    enum { SHORT = 32 };
    size_t size = 0, count = out->count;
    for (size_t i = 0; i < count; i++)
        size += texts[i].size;
    uint32_t *offsets, end = 0;
    char *text;
    if (!ki_vector_make_text(out, size, &offsets, &text, arena))
        return false;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(texts[KI_MIN(i + LOOK_AHEAD, count - 1)].data);
        if (texts[i].size <= SHORT) /* both sides have slack */
            memcpy(text + end, texts[i].data, SHORT);
        else
            memcpy(text + end, texts[i].data, texts[i].size);
        offsets[i + 1] = end += (uint32_t)texts[i].size;
    }
    return true;
}

bool ki_arranger_take(ki_arranger *a, size_t first, size_t rows, ki_arena *arena, ki_vector *out) {
    *out = (ki_vector){.rows = (uint32_t)rows, .count = (uint32_t)rows, .type = a->type};
    if (ki_type_is_text(a->type)) {
        const char *texts = a->slots.data + first * sizeof(ki_span);
        return (!a->has_nulls || drop_nulls(a, first, &texts, sizeof(ki_span), out, arena)) &&
               set_texts(out, (const ki_span *)texts, arena);
    }
    const char *values = a->slots.data + first * sizeof(ki_value);
    return (!a->has_nulls || drop_nulls(a, first, &values, sizeof(ki_value), out, arena)) &&
           ki_vector_set_values(out, (const ki_value *)values, arena);
}

void ki_arranger_free(ki_arranger *a) {
    ki_buffer *buffers[] = {&a->tallies, &a->places, &a->slots, &a->present, &a->kept};
    for (size_t i = 0; i < KI_COUNT(buffers); i++)
        ki_buffer_free(buffers[i]);
}
