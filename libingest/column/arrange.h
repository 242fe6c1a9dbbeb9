/* Sorts rows by a small number, one column after the other. Equal numbers keep their order. */
#pragma once

#include "column/dictionary.h"

/* The sorted rows that have one number. */
typedef struct {
    uint32_t number;
    uint32_t first;
    uint32_t rows;
} ki_stretch;

/* One for each thread. Zero is ready. Its functions return false when memory runs out. */
typedef struct {
    ki_stretch *stretches; /* in order, and none is empty */
    size_t stretch_count;

    ki_buffer tallies;
    ki_buffer places;  /* uint32_t: where each row goes */
    ki_buffer slots;   /* ki_value or ki_span: the loaded column, sorted */
    ki_buffer present; /* a byte for each slot, if `has_nulls` */
    ki_buffer kept;
    ki_type type;
    bool has_nulls;
} ki_arranger;

/* `numbers` has one below `limit`, which is at most 65,536, for each row. */
bool ki_arranger_sort(ki_arranger *arranger, const ki_column *numbers, size_t limit);
/* Sorts a column of those rows. Its text is borrowed until the next one is loaded. */
bool ki_arranger_load(ki_arranger *arranger, const ki_column *column);
/* Copies some of the loaded column's sorted rows into `arena`. */
bool ki_arranger_take(ki_arranger *arranger, size_t first, size_t rows, ki_arena *arena,
                      ki_vector *out);
void ki_arranger_free(ki_arranger *arranger);
