/* Each cell goes to the fastest reader that takes it: the SIMD kernel, a quick reader, or the
 * judge. */
#include "schema/attempt.h"

#include "column/lanes.h"
#include "column/number.h"
#include "column/quick.h"
#include "schema/judge.h"

typedef enum { STORED, NO_VALUE, OVERTURNED } outcome;

typedef enum {
    QUICK_NONE,
    QUICK_BOOL,
    QUICK_SHORT_INTEGER, /* one that is also an exact double */
    QUICK_INTEGER,
    QUICK_REAL,
    QUICK_REAL32,
    QUICK_THOUSANDS,
    QUICK_DATE,
    QUICK_TIMESTAMP,
} quick_kind;

static ki_value *values_of(const ki_attempt *a) {
    return (ki_value *)a->converter->values.data;
}

static bool mark_is_settled(ki_facts facts) {
    return (facts & KI_HAS_FRACTION) &&
           (ki_all(facts, KI_NOT_POINT) || ki_all(facts, KI_NOT_COMMA));
}

/* Long numbers and exponents, where they too can teach nothing. */
static bool read_settled_real(const ki_attempt *a, ki_span cell, ki_value *value) {
    ki_number n;
    return ki_number_parse(cell, a->reading.decimal_comma ? ',' : '.', &n) && !n.leading_zero &&
           (n.has_mark || n.has_exponent ? mark_is_settled(a->evidence.facts)
                                         : cell.size <= 15 && !n.plus && !n.grouped) &&
           ki_number_to_real(&n, a->reading.type, &value->real);
}

static __attribute__((noinline)) outcome read_slowly(ki_attempt *a, ki_span cell, ki_value *value) {
    ki_type type = a->reading.type;
    if (ki_is_null(cell))
        return NO_VALUE;
    if (ki_type_is_float(type) && read_settled_real(a, cell, value))
        return STORED;
    int64_t integer;
    ki_span trimmed = ki_span_trim(cell);
    if (ki_is_null_like(trimmed)) {
        a->evidence.null_like++;
        return NO_VALUE;
    }
    value->bits = 0;
    ki_facts facts = ki_judge(trimmed, a->job->rules, &a->reading, value);
    if (!ki_attempt_learn(a, facts))
        return OVERTURNED;
    a->evidence.padded += trimmed.size != cell.size;
    bool plain = ki_type_is_integer(type)
                     ? ki_quick_integer(cell.data, cell.size, 19, &integer) ||
                           (value->integer == INT64_MIN && cell.size == 20)
                     : type == KI_DATE && cell.size == 10 && ki_quick_date(cell.data, &integer) &&
                           integer == value->integer;
    a->evidence.losses |= plain ? 0 : KI_RESPELLED;
    if (ki_type_is_integer(type) && value->integer == 0 && trimmed.data[0] == '-')
        a->evidence.losses |= KI_NEGATIVE_ZERO;
    if ((facts & KI_HAS_POINT) && !a->reading.decimal_comma)
        a->evidence.losses |= KI_TOOK_POINT;
    return STORED;
}

KI_INLINE bool read_quickly(quick_kind kind, const char *text, size_t size, char mark, bool utc,
                            ki_value *value) {
    switch (kind) {
    case QUICK_BOOL:
        return ki_quick_bool(text, size, &value->integer);
    case QUICK_SHORT_INTEGER:
    case QUICK_INTEGER:
        return ki_quick_integer(text, size, kind == QUICK_INTEGER ? 19 : 15, &value->integer);
    case QUICK_REAL:
    case QUICK_THOUSANDS:
        return ki_quick_real(text, size, mark, kind == QUICK_THOUSANDS, value);
    case QUICK_REAL32:
        if (!ki_quick_real(text, size, mark, false, value) || ki_is_between_floats(*value))
            return false;
        value->real = (float)value->real;
        return true;
    case QUICK_DATE:
        return size == 10 && ki_quick_date(text, &value->integer);
    case QUICK_TIMESTAMP:
        return ki_quick_timestamp(text, size, utc, &value->integer);
    case QUICK_NONE:
        break;
    }
    return false;
}

/* Reads as many cells as the SIMD kernel can, from one that is not empty. */
KI_INLINE size_t read_lanes(ki_attempt *a, quick_kind kind, size_t row, char mark, ki_value *out) {
    if (kind == QUICK_SHORT_INTEGER || kind == QUICK_INTEGER)
        return ki_lanes_read(KI_LANES_INTEGER, &a->cells, row, mark, out);
    size_t count = ki_lanes_read(a->long_reals ? KI_LANES_LONG_REAL : KI_LANES_SHORT_REAL,
                                 &a->cells, row, mark, out);
    for (size_t i = 0; kind == QUICK_REAL32 && i < count; i++) {
        if (ki_is_between_floats(out[i]))
            return i;
        out[i].real = (float)out[i].real;
    }
    return count;
}

KI_INLINE bool read_cells(ki_attempt *a, quick_kind kind) {
    enum { SHORTEST_GOOD_RUN = 2, PAUSE = 8 };
    const char *text = a->cells.text, mark = a->reading.decimal_comma ? ',' : '.';
    const ki_cell *cells = a->cells.cells;
    const bool utc = a->reading.utc,
               has_lanes = kind >= QUICK_SHORT_INTEGER && kind <= QUICK_REAL32;
    ki_value *next = values_of(a);
    size_t lanes_from = a->converter->simd ? 0 : SIZE_MAX;
    for (size_t row = 0, rows = a->cells.count; row < rows; row++) {
        if (has_lanes && row >= lanes_from && cells[row].size) {
            size_t count = read_lanes(a, kind, row, mark, next);
            next += count;
            row += count;
            if (row == rows)
                break;
            a->long_reals |= cells[row].size > 9;
            if (count < SHORTEST_GOOD_RUN) /* such cells are cheaper one by one */
                lanes_from = row + PAUSE;
        }
        ki_span cell = {text + cells[row].start, cells[row].size};
        ki_value value;
        if (KI_LIKELY(cell.size && read_quickly(kind, cell.data, cell.size, mark, utc, &value))) {
            *next++ = value;
            continue;
        }
        outcome result = cell.size ? read_slowly(a, cell, next) : NO_VALUE;
        if (result == OVERTURNED)
            return false;
        if (result == STORED)
            next++;
        else
            ki_attempt_mark_null(a, a->rows ? a->rows[row] : row);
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
        return ki_all(facts, KI_NOT_FLOAT) ? QUICK_INTEGER : QUICK_SHORT_INTEGER;
    if (ki_type_is_time(type))
        return a->reading.by_format ? QUICK_NONE : type == KI_DATE ? QUICK_DATE : QUICK_TIMESTAMP;
    if (mark_is_settled(facts))
        return type == KI_FLOAT32 ? QUICK_REAL32 : QUICK_REAL;
    return type == KI_FLOAT64 && (facts & KI_HAS_POINT) ? QUICK_THOUSANDS : QUICK_NONE;
}

/* The commonest of ki_is_null_like(), without a branch. */
KI_INLINE bool is_na(const char *text, ki_cell cell) {
    uint64_t word = ki_first_digits(ki_load64(text + cell.start), KI_MIN(cell.size, 8));
    const uint64_t na = ki_load64("\0\0\0\0\0\0NA"), nan = ki_load64("\0\0\0\0\0nan"),
                   mixed = ki_load64("\0\0\0\0\0NaN");
    return ((cell.size == 2) & (word == na)) |
           ((cell.size == 3) & ((word == nan) | (word == mixed)));
}

/* Where nulls are many, taking them out first costs less than the branches that they upset. */
KI_INLINE void take_out_nulls(ki_attempt *a) {
    enum { SAMPLE = 32, MANY = 3 };
    const ki_cells all = a->cells;
    size_t empty = 0, na = 0, kept = 0;
    for (size_t row = 0; all.count >= 4 * SAMPLE && row < SAMPLE; row++) {
        empty += !all.cells[row].size;
        na += all.cells[row].size - 2 < 2 && is_na(all.text, all.cells[row]);
    }
    if (empty + na < MANY)
        return;
    ki_cell *cells = (ki_cell *)a->converter->kept.data;
    uint32_t *rows = (uint32_t *)(cells + all.count);
    size_t null_like = 0;
    for (size_t first = 0; first < all.count; first += 8) {
        unsigned bits = 0;
        for (size_t row = first; row < KI_MIN(first + 8, all.count); row++) {
            bool token = na && is_na(all.text, all.cells[row]),
                 keep = !token & (all.cells[row].size != 0);
            cells[kept] = all.cells[row];
            rows[kept] = (uint32_t)row;
            bits |= (unsigned)keep << (row - first);
            kept += keep;
            null_like += token;
        }
        a->valid[first / 8] = (uint8_t)bits;
    }
    a->evidence.null_like = null_like;
    a->cells = (ki_cells){all.text, cells, kept};
    a->rows = rows;
}

KI_VECTORIZED static bool read_typed(ki_attempt *a) {
    take_out_nulls(a);
#define CASE(kind)                                                                                 \
    case kind:                                                                                     \
        return read_cells(a, kind)
    switch (pick_quick(a)) {
        CASE(QUICK_NONE);
        CASE(QUICK_BOOL);
        CASE(QUICK_SHORT_INTEGER);
        CASE(QUICK_INTEGER);
        CASE(QUICK_REAL);
        CASE(QUICK_REAL32);
        CASE(QUICK_THOUSANDS);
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
