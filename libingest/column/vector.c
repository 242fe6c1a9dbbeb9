#include "column/vector.h"

#include "base/cpu.h"

bool ki_vector_set_valid(ki_vector *vector, const uint8_t *valid, ki_arena *arena) {
    vector->valid = NULL;
    if (vector->count == 0 || vector->count == vector->rows)
        return true;
    size_t size = (vector->rows + 7) / 8;
    uint8_t *copy = ki_arena_alloc(arena, size);
    vector->valid = copy ? memcpy(copy, valid, size) : NULL;
    return copy != NULL;
}

/* Turns a double's bits into an integer of the same order, and back. There are no NaNs. */
KI_INLINE int64_t ordered(int64_t bits) {
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

KI_INLINE void find_bounds(ki_vector *vector, const ki_value *values, bool real) {
    int64_t min = INT64_MAX, max = INT64_MIN;
    for (size_t i = 0, count = vector->count; i < count; i++) {
        int64_t value = real ? ordered(values[i].integer) : values[i].integer;
        min = KI_MIN(min, value);
        max = KI_MAX(max, value);
    }
    vector->min.integer = real ? ordered(min) : min;
    vector->max.integer = real ? ordered(max) : max;
}

#define NARROW(type)                                                                               \
    for (size_t i = 0; i < count; i++)                                                             \
    ((type *)to)[i] = (type)(values[i].bits - base)

KI_VECTORIZED static bool set_values(ki_vector *vector, const ki_value *restrict values,
                                     ki_arena *arena) {
    bool real = ki_type_is_float(vector->type);
    if (real)
        find_bounds(vector, values, true);
    else
        find_bounds(vector, values, false);
    uint64_t base = vector->min.bits, range = real ? UINT64_MAX : vector->max.bits - base;
    size_t count = vector->count;
    vector->width = range <= UINT8_MAX ? 1 : range <= UINT16_MAX ? 2 : range <= UINT32_MAX ? 4 : 8;
    void *restrict to = ki_arena_alloc(arena, count * vector->width);
    if (!to)
        return false;
    if (vector->width == 1)
        NARROW(uint8_t);
    else if (vector->width == 2)
        NARROW(uint16_t);
    else if (vector->width == 4)
        NARROW(uint32_t);
    else
        memcpy(to, values, count * sizeof *values);
    vector->values = to;
    return true;
}

bool ki_vector_set_values(ki_vector *vector, const ki_value *values, ki_arena *arena) {
    return !vector->count || set_values(vector, values, arena);
}

#define WIDEN(type)                                                                                \
    for (size_t i = 0; i < count; i++)                                                             \
    out[i].bits = ((const type *)from)[i] + base

KI_VECTORIZED static void get_values(const ki_vector *vector, ki_value *restrict out) {
    const void *restrict from = vector->values;
    size_t count = vector->count;
    uint64_t base = vector->min.bits;
    if (vector->width == 1)
        WIDEN(uint8_t);
    else if (vector->width == 2)
        WIDEN(uint16_t);
    else if (vector->width == 4)
        WIDEN(uint32_t);
    else
        memcpy(out, from, count * sizeof *out);
}

void ki_vector_get_values(const ki_vector *vector, ki_value *out) {
    if (vector->count)
        get_values(vector, out);
}

bool ki_vector_make_text(ki_vector *vector, size_t bytes, uint32_t **offsets, char **text,
                         ki_arena *arena) {
    size_t table = (vector->count + 1) * sizeof **offsets;
    *offsets = ki_arena_alloc(arena, table + bytes);
    if (!*offsets)
        return false;
    (*offsets)[0] = 0;
    vector->values = *offsets;
    vector->text = *text = (char *)*offsets + table;
    return true;
}
