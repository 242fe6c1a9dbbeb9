/* One column of a batch of rows: as cells of text, and as typed values. */
#pragma once

#include "base/arena.h"
#include "column/type.h"

typedef struct {
    uint32_t start;
    uint32_t size;
} ki_cell;

/* KI_SLACK bytes after any cell's start can be read. */
typedef struct {
    const char *text;
    ki_cell *cells;
    size_t count;
} ki_cells;

static inline ki_span ki_cell_text(const ki_cells *cells, size_t row) {
    return (ki_span){cells->text + cells->cells[row].start, cells->cells[row].size};
}

/* Holds only the values that are not null, in an arena. */
typedef struct {
    uint32_t rows;
    uint32_t count;
    ki_type type;
    uint32_t width;       /* bytes for each value; below 8, it is an offset from `min` */
    const uint8_t *valid; /* a bit for each row; NULL when none or all are null */
    const void *values;   /* for text, count + 1 uint32_t offsets into `text` */
    union {
        struct {
            ki_value min;
            ki_value max;
        };
        const char *text;
    };
} ki_vector;

static inline bool ki_vector_has_value(const ki_vector *vector, size_t row) {
    return vector->valid ? (vector->valid[row / 8] >> (row % 8)) & 1 : vector->count > 0;
}

static inline ki_span ki_vector_text(const ki_vector *vector, size_t index) {
    const uint32_t *offsets = vector->values;
    return (ki_span){vector->text + offsets[index], offsets[index + 1] - offsets[index]};
}

static inline size_t ki_vector_text_size(const ki_vector *vector) {
    return vector->count ? ((const uint32_t *)vector->values)[vector->count] : 0;
}

/* Copies the bitmap to the arena, if `rows` and `count` show that the vector needs one. */
bool ki_vector_set_valid(ki_vector *vector, const uint8_t *valid, ki_arena *arena);
/* Finds the bounds of `count` values of the vector's type, and stores them as narrowly as those
 * allow. Both return false when memory runs out. */
bool ki_vector_set_values(ki_vector *vector, const ki_value *values, ki_arena *arena);
/* Writes the `count` values at full width. */
void ki_vector_get_values(const ki_vector *vector, ki_value *out);

/* Room for `count` texts of `bytes` in all; the caller fills in offsets[1 ... count]. */
bool ki_vector_make_text(ki_vector *vector, size_t bytes, uint32_t **offsets, char **text,
                         ki_arena *arena);
