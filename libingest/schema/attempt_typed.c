/* Each cell goes to the fastest reader that takes it: the SIMD kernel, a quick reader, or
 * ki_attempt_read_cell(). */
#include "schema/attempt.h"

#include <float.h>
#include <math.h>

#include "column/lanes.h"
#include "column/number.h"
#include "column/quick.h"

typedef enum {
    QUICK_BOOL,
    QUICK_EXACT_INTEGER, /* one that is also an exact double */
    QUICK_INTEGER,
    QUICK_REAL,
    QUICK_THOUSANDS,
    QUICK_WHOLE_REAL, /* in a column that has shown no mark */
    QUICK_DATE,
    QUICK_TIMESTAMP,
    QUICK_NONE, /* for times in another spelling */
} quick_kind;

/* What the quick readers need of the reading. */
typedef struct {
    char mark;
    bool utc;
    bool single;
} spelling;

static ki_value *values_of(const ki_attempt *a) {
    return (ki_value *)a->converter->values.data;
}

/* What is left to do to a number that has been read; false if the judge must see it. */
KI_INLINE bool finish(quick_kind kind, bool single, ki_value *value) {
    if (kind == QUICK_EXACT_INTEGER)
        return !ki_is_huge(value->integer);
    if (kind == QUICK_INTEGER || !single)
        return true;
    double magnitude = fabs(value->real);
    if (ki_is_between_floats(*value) || magnitude > FLT_MAX || (magnitude && magnitude < FLT_MIN))
        return false;
    value->real = (float)value->real;
    return true;
}

KI_INLINE bool read_quickly(quick_kind kind, ki_span cell, spelling how, ki_value *value) {
    const char *text = cell.data;
    size_t size = cell.size;
    switch (kind) {
    case QUICK_BOOL:
        return ki_quick_bool(text, size, &value->integer);
    case QUICK_EXACT_INTEGER:
    case QUICK_INTEGER:
        return ki_quick_integer(text, size, 19, &value->integer) && finish(kind, false, value);
    case QUICK_REAL:
        return (size > 4 && KI_MAX(text[size - 4], text[size - 3]) > '9'
                    ? ki_quick_scientific(text, size, how.mark, value)
                    : ki_quick_real(text, size, how.mark, false, value)) &&
               finish(kind, how.single, value);
    case QUICK_THOUSANDS:
        return ki_quick_real(text, size, how.mark, true, value) && finish(kind, how.single, value);
    case QUICK_WHOLE_REAL:
        if (!ki_quick_integer(text, size, 15, &value->integer))
            return false;
        value->real = (double)value->integer;
        return finish(kind, how.single, value);
    case QUICK_DATE:
        return size == 10 && ki_quick_date(text, &value->integer);
    case QUICK_TIMESTAMP:
        return ki_quick_timestamp(text, size, how.utc, &value->integer);
    case QUICK_NONE:
        break;
    }
    return false;
}

static __attribute__((noinline)) ki_cell_outcome
read_slowly(ki_attempt *a, quick_kind kind, ki_span cell, spelling how, ki_value *value) {
    ki_span trimmed = ki_span_trim(cell);
    if (!trimmed.size || trimmed.size == cell.size || !read_quickly(kind, trimmed, how, value))
        return ki_attempt_read_cell(a, cell, value);
    a->evidence.padded++;
    a->evidence.losses |= KI_RESPELLED;
    return KI_STORED;
}

/* From 1.000 to 999.999, given that the cell is that number. */
KI_INLINE bool has_three_decimals(ki_span cell, char mark, double value) {
    return cell.size > 4 && cell.data[cell.size - 4] == mark && fabs(value) >= 1 &&
           fabs(value) < 1000;
}

/* Reads as many cells as the SIMD kernel can, from one that is not empty. */
KI_INLINE size_t read_lanes(ki_attempt *a, quick_kind kind, size_t row, spelling how,
                            ki_value *out) {
    bool real = kind >= QUICK_REAL;
    ki_lanes_kind lanes = a->long_cells ? (real ? KI_LANES_LONG_REAL : KI_LANES_LONG_INTEGER)
                                        : (real ? KI_LANES_SHORT_REAL : KI_LANES_INTEGER);
    bool checked = kind == QUICK_THOUSANDS ||
                   (real ? how.single : kind == QUICK_EXACT_INTEGER && a->long_cells);
    ki_cells cells = a->cells;
    if (checked) /* all that follows a value that fails is read again */
        cells.count = KI_MIN(cells.count, row + 64);
    size_t count = ki_lanes_read(a->converter->kernel, lanes, &cells, row, how.mark, out);
    for (size_t i = 0; checked && i < count; i++)
        if ((kind == QUICK_THOUSANDS &&
             !has_three_decimals(ki_cell_text(&cells, row + i), how.mark, out[i].real)) ||
            !finish(kind, how.single, &out[i]))
            return i;
    return count;
}

KI_INLINE bool read_cells(ki_attempt *a, quick_kind kind) {
    enum { SHORTEST_GOOD_RUN = 4, SHORTEST_PAUSE = 2 };
    const char *text = a->cells.text;
    const ki_cell *cells = a->cells.cells;
    const spelling how = {a->reading.decimal_comma ? ',' : '.', a->reading.utc,
                          a->reading.type == KI_FLOAT32};
    const bool has_lanes = kind >= QUICK_EXACT_INTEGER && kind <= QUICK_THOUSANDS;
    ki_value *next = values_of(a);
    ki_span above = {text, 0}; /* the last that gave a value */
    size_t lanes_from = a->converter->kernel == KI_KERNEL_SCALAR ? SIZE_MAX : 0,
           pause = SHORTEST_PAUSE;
    for (size_t row = 0, rows = a->cells.count; row < rows; row++) {
        if (has_lanes && row >= lanes_from && cells[row].size) {
            size_t count = read_lanes(a, kind, row, how, next);
            next += count;
            row += count;
            if (row == rows)
                break;
            a->long_cells |= cells[row].size > 8 + (kind >= QUICK_REAL);
            /* Short runs are cheaper one by one. */
            pause = count < SHORTEST_GOOD_RUN ? 2 * pause : SHORTEST_PAUSE;
            lanes_from = row + pause - SHORTEST_PAUSE;
        }
        ki_span cell = {text + cells[row].start, cells[row].size};
        ki_value value;
        /* Times often come in runs. Padded ones must each be counted. */
        if (kind >= QUICK_DATE && ki_quick_same(cell, above) && !a->evidence.padded) {
            value = next[-1];
        } else if (KI_UNLIKELY(!cell.size || !read_quickly(kind, cell, how, &value))) {
            ki_cell_outcome result = !cell.size           ? KI_NO_VALUE
                                     : kind == QUICK_NONE ? ki_attempt_read_cell(a, cell, next)
                                                          : read_slowly(a, kind, cell, how, next);
            if (result == KI_OVERTURNED)
                return false;
            if (result == KI_NO_VALUE) {
                ki_attempt_mark_null(a, row);
                continue;
            }
            value = *next;
        }
        *next++ = value;
        above = cell;
    }
    a->count = (size_t)(next - values_of(a));
    return true;
}

/* The quick reader that takes only cells from which there is nothing more to learn. */
static quick_kind pick_quick(const ki_attempt *a) {
    ki_facts facts = a->evidence.facts;
    ki_type type = a->reading.type;
    if (type == KI_BOOL)
        return QUICK_BOOL;
    if (ki_type_is_integer(type))
        return ki_all(facts, KI_NOT_FLOAT) ? QUICK_INTEGER : QUICK_EXACT_INTEGER;
    if (ki_type_is_time(type))
        return a->reading.by_format || (facts & KI_HAS_EITHER_ORDER) ? QUICK_NONE
               : type == KI_DATE                                     ? QUICK_DATE
                                                                     : QUICK_TIMESTAMP;
    if (ki_mark_is_settled(a))
        return QUICK_REAL;
    return facts & KI_HAS_POINT ? QUICK_THOUSANDS : QUICK_WHOLE_REAL;
}

KI_VECTORIZED static bool read_typed(ki_attempt *a) {
    ki_attempt_take_out_nulls(a, true);
#define CASE(kind)                                                                                 \
    case kind:                                                                                     \
        return read_cells(a, kind)
    switch (pick_quick(a)) {
        CASE(QUICK_NONE);
        CASE(QUICK_BOOL);
        CASE(QUICK_EXACT_INTEGER);
        CASE(QUICK_INTEGER);
        CASE(QUICK_REAL);
        CASE(QUICK_THOUSANDS);
        CASE(QUICK_WHOLE_REAL);
        CASE(QUICK_DATE);
        CASE(QUICK_TIMESTAMP);
    }
#undef CASE
    return false;
}

bool ki_attempt_read_typed(ki_attempt *a) {
    return read_typed(a);
}

bool ki_attempt_store_typed(ki_attempt *a, ki_arena *arena, ki_vector *out) {
    ki_evidence *evidence = &a->evidence;
    ki_type type = out->type;
    out->count = (uint32_t)a->count;
    if (!ki_vector_set_values(out, values_of(a), arena))
        return false;
    evidence->losses |= evidence->null_like ? KI_RESPELLED : 0;
    evidence->typed = a->count;
    evidence->nulls = out->rows - a->count - evidence->null_like;
    if (!a->count)
        return true;
    if (ki_type_is_integer(type)) {
        if (out->max.integer > ki_type_max(type) || out->min.integer < -ki_type_max(type) - 1)
            evidence->facts |= KI_HAS_ODD;
    } else if (type != KI_DATE) {
        evidence->losses |= KI_RESPELLED | (type == KI_FLOAT32 ? KI_ROUNDED : 0);
    }
    if (ki_type_is_time(type)) {
        evidence->facts |= a->reading.utc ? KI_HAS_ZONE : KI_HAS_NO_ZONE;
        evidence->losses |= a->reading.by_format ? KI_TOOK_FORMAT : 0;
    }
    if (ki_type_is_float(type) && (evidence->facts & KI_HAS_POINT) && !a->reading.decimal_comma)
        evidence->losses |= KI_TOOK_POINT;
    return true;
}
