/* From cells to a typed vector, judging them on the way. */
#pragma once

#include "base/cpu.h"
#include "column/vector.h"
#include "schema/evidence.h"

typedef struct {
    ki_span cell;
    ki_value value;
} ki_judged;

/* One for each thread. Zero is ready, once ki_decimal_prepare() has run. */
typedef struct {
    ki_kernel kernel;
    ki_buffer values;
    ki_buffer valid;
    ki_buffer cells;
    ki_buffer kept;
    ki_judged judged[64]; /* by hash */
} ki_converter;

typedef struct {
    const ki_rules *rules;
    bool among_commas; /* see ki_decide() */
    bool count_odd;    /* even once the column is surely text */
    /* In: the facts so far. Out: those and the cells' own, with the cells' losses and counts, and
     * with an odd cell's row + 1 for its line. */
    ki_evidence evidence;
} ki_conversion;

/* Stores the cells as the facts then decide; what is in doubt stays text. May shorten the cells.
 * If one does not fit a type that the user set, the facts have KI_HAS_ODD and `out` is useless. */
kingest_status ki_convert(ki_converter *converter, ki_conversion *job, ki_cells *cells,
                          ki_arena *arena, ki_vector *out, kingest_error *err);

/* Empties the cells that --null names, and does --trim. ki_convert() starts with this. */
void ki_apply_cell_flags(const ki_rules *rules, ki_cells *cells);

/* Makes room for `rows` in `values` and `cells`, and sets that many bits in `valid`. */
bool ki_converter_prepare(ki_converter *converter, size_t rows);
void ki_converter_free(ki_converter *converter);
