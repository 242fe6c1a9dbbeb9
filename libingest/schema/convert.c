#include "schema/convert.h"

#include "base/utf8.h"
#include "column/lanes.h"
#include "column/number.h"
#include "column/quick.h"
#include "schema/judge.h"

/* One try at the cells under one reading. It ends early when a cell's facts change the reading;
 * facts only accumulate, so the tries are few. */
typedef struct {
    const ki_conversion *job;
    const ki_cells *cells;
    ki_reading reading;
    ki_evidence evidence;
    ki_value *values;
    uint8_t *valid;
    size_t count;
    bool simd;
    bool long_reals;
} attempt;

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

static bool learn(attempt *a, ki_facts facts) {
    if (!(facts & ~a->evidence.facts))
        return true;
    a->evidence.facts |= facts;
    ki_reading now = ki_decide(a->evidence.facts, a->job->rules, a->job->among_commas);
    return now.type == a->reading.type && now.decimal_comma == a->reading.decimal_comma &&
           now.month_first == a->reading.month_first && now.by_format == a->reading.by_format &&
           now.utc == a->reading.utc;
}

static void mark_null(attempt *a, size_t row) {
    a->valid[row / 8] &= (uint8_t) ~(1U << (row % 8));
}

static __attribute__((noinline)) outcome read_slowly(attempt *a, ki_span cell, ki_value *value) {
    ki_type type = a->reading.type;
    if (ki_is_null(cell))
        return NO_VALUE;
    int64_t integer;
    if (type == KI_FLOAT64 && ki_quick_integer(cell.data, cell.size, 15, &integer)) {
        value->real = (double)integer;
        return STORED;
    }
    ki_span trimmed = ki_span_trim(cell);
    if (ki_is_null_like(trimmed)) {
        a->evidence.null_like++;
        a->evidence.losses |= KI_RESPELLED;
        return NO_VALUE;
    }
    value->bits = 0;
    ki_facts facts = ki_judge(trimmed, a->job->rules, &a->reading, value);
    if (!learn(a, facts))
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
KI_INLINE size_t read_lanes(attempt *a, quick_kind kind, size_t row, char mark, ki_value *out) {
    if (kind == QUICK_SHORT_INTEGER || kind == QUICK_INTEGER)
        return ki_lanes_read(KI_LANES_INTEGER, a->cells, row, mark, out);
    size_t count = ki_lanes_read(a->long_reals ? KI_LANES_LONG_REAL : KI_LANES_SHORT_REAL, a->cells,
                                 row, mark, out);
    for (size_t i = 0; kind == QUICK_REAL32 && i < count; i++) {
        if (ki_is_between_floats(out[i]))
            return i;
        out[i].real = (float)out[i].real;
    }
    return count;
}

KI_INLINE bool read_cells(attempt *a, quick_kind kind) {
    enum { SHORTEST_GOOD_RUN = 2, PAUSE = 8 };
    const char *text = a->cells->text, mark = a->reading.decimal_comma ? ',' : '.';
    const ki_cell *cells = a->cells->cells;
    const bool utc = a->reading.utc,
               has_lanes = kind >= QUICK_SHORT_INTEGER && kind <= QUICK_REAL32;
    ki_value *next = a->values;
    size_t lanes_from = a->simd ? 0 : SIZE_MAX;
    for (size_t row = 0, rows = a->cells->count; row < rows; row++) {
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
            mark_null(a, row);
    }
    a->count = (size_t)(next - a->values);
    return true;
}

/* The quick reader that takes only cells from which there is nothing more to learn. */
static quick_kind pick_quick(const attempt *a) {
    ki_facts facts = a->evidence.facts;
    ki_type type = a->reading.type;
    if (type == KI_BOOL)
        return QUICK_BOOL;
    if (ki_type_is_integer(type))
        return ki_all(facts, KI_NOT_FLOAT) ? QUICK_INTEGER : QUICK_SHORT_INTEGER;
    if (ki_type_is_time(type))
        return a->reading.by_format ? QUICK_NONE : type == KI_DATE ? QUICK_DATE : QUICK_TIMESTAMP;
    if (!(facts & KI_HAS_FRACTION))
        return QUICK_NONE;
    if (ki_all(facts, KI_NOT_POINT) || ki_all(facts, KI_NOT_COMMA))
        return type == KI_FLOAT32 ? QUICK_REAL32 : QUICK_REAL;
    return type == KI_FLOAT64 && (facts & KI_HAS_POINT) ? QUICK_THOUSANDS : QUICK_NONE;
}

KI_VECTORIZED static bool read_typed(attempt *a) {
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

static bool store_typed(attempt *a, ki_arena *arena, ki_vector *out) {
    ki_evidence *evidence = &a->evidence;
    ki_type type = out->type;
    out->count = (uint32_t)a->count;
    if (!ki_vector_set_values(out, a->values, arena))
        return false;
    evidence->typed = a->count;
    evidence->nulls = out->rows - a->count - evidence->null_like;
    if (!a->count)
        return true;
    if (ki_type_is_integer(type)) {
        if (out->max.integer > ki_type_max(type) || out->min.integer < -ki_type_max(type) - 1)
            evidence->facts |= KI_HAS_ODD;
    } else if (type != KI_DATE) {
        evidence->losses |= KI_RESPELLED;
    }
    if (ki_type_is_time(type)) {
        evidence->facts |= a->reading.utc ? KI_HAS_ZONE : KI_HAS_NO_ZONE;
        evidence->losses |= a->reading.by_format ? KI_TOOK_FORMAT : 0;
    }
    if (ki_type_is_float(type) && (evidence->facts & KI_HAS_POINT) && !a->reading.decimal_comma)
        evidence->losses |= KI_TOOK_POINT;
    return true;
}

/* Judges cells that are stored as text, for as long as they can tell something. */
static bool judge_text(attempt *a) {
    ki_evidence *evidence = &a->evidence;
    for (size_t row = 0; row < a->cells->count; row++) {
        if (ki_surely_text(evidence->facts) &&
            !(a->job->count_odd && ki_evidence_wants_counts(evidence)))
            break;
        ki_span cell = ki_cell_text(a->cells, row);
        ki_facts facts = cell.size ? ki_judge_any(cell, a->job->rules) : 0;
        if (!learn(a, facts))
            return false;
        evidence->typed += (facts & KI_HAS_VALUE) != 0;
        if (facts == KI_HAS_ODD && evidence->odd++ == 0) {
            size_t size = ki_utf8_cut(cell.data, cell.size, sizeof evidence->odd_text - 1);
            memcpy(evidence->odd_text, cell.data, size);
            evidence->odd_text_cut = size < cell.size;
            evidence->odd_line = row + 1;
        }
    }
    return true;
}

static __attribute__((noinline)) bool inspect_text(attempt *a, ki_span cell) {
    if (ki_is_null(cell))
        return false;
    ki_span trimmed = ki_span_trim(cell);
    a->evidence.null_like += ki_is_null_like(trimmed);
    a->evidence.padded += trimmed.size && trimmed.size != cell.size;
    return true;
}

KI_VECTORIZED static bool store_text(attempt *a, ki_arena *arena, ki_vector *out) {
    enum { ALWAYS = 1, IF_SHORT = 2 };
    static const uint8_t inspect[256] = {
        [' '] = ALWAYS,   ['\t'] = ALWAYS,  ['N'] = IF_SHORT, ['n'] = IF_SHORT,
        ['#'] = IF_SHORT, ['?'] = IF_SHORT, ['\\'] = IF_SHORT};
    const ki_cells cells = *a->cells;
    size_t bytes = 0, count = 0;
    for (size_t row = 0; row < cells.count; row++) {
        bytes += cells.cells[row].size;
        count += cells.cells[row].size != 0;
    }
    uint32_t *offsets, size = 0;
    char *text;
    out->count = (uint32_t)count;
    if (!ki_vector_make_text(out, bytes, &offsets, &text, arena))
        return false;
    count = 0;
    for (size_t row = 0; row < cells.count; row++) {
        ki_span cell = ki_cell_text(&cells, row);
        if (!cell.size || (KI_UNLIKELY((inspect[(uint8_t)cell.data[0]] & (cell.size <= 4 ? 3 : 1)) |
                                       (inspect[(uint8_t)cell.data[cell.size - 1]] & ALWAYS)) &&
                           !inspect_text(a, cell))) {
            mark_null(a, row);
            continue;
        }
        if (cell.size <= 32)
            memcpy(text + size, cell.data, 32);
        else
            memcpy(text + size, cell.data, cell.size);
        offsets[++count] = size += (uint32_t)cell.size;
    }
    out->count = (uint32_t)count;
    a->evidence.nulls = cells.count - count;
    return true;
}

static void apply_flags(const ki_rules *rules, ki_cells *cells) {
    for (size_t row = 0; row < cells->count; row++) {
        ki_span cell = ki_cell_text(cells, row);
        if (ki_is_named_null(cell, rules))
            cell.size = 0;
        if (rules->trim)
            cell = ki_span_trim(cell);
        cells->cells[row] = (ki_cell){(uint32_t)(cell.data - cells->text), (uint32_t)cell.size};
    }
}

kingest_status ki_convert(ki_converter *converter, ki_conversion *job, ki_cells *cells,
                          ki_arena *arena, ki_vector *out, kingest_error *err) {
    const ki_rules *rules = job->rules;
    if (rules->trim || rules->nulls.count)
        apply_flags(rules, cells);
    attempt a = {
        .job = job, .cells = cells, .simd = converter->simd, .evidence.facts = job->evidence.facts};
    bool text, done;
    do {
        if (!ki_converter_prepare(converter, cells->count))
            return ki_out_of_memory(err);
        a.values = (ki_value *)converter->values.data;
        a.valid = (uint8_t *)converter->valid.data;
        a.evidence = (ki_evidence){.facts = a.evidence.facts};
        a.reading = ki_decide(a.evidence.facts, rules, job->among_commas);
        text = ki_type_is_text(a.reading.type);
        done =
            text ? (rules->set && ki_type_is_text(rules->type)) || judge_text(&a) : read_typed(&a);
    } while (!done);
    *out = (ki_vector){.rows = (uint32_t)cells->count, .type = a.reading.type};
    if (!(text ? store_text(&a, arena, out) : store_typed(&a, arena, out)) ||
        !ki_vector_set_valid(out, a.valid, arena))
        return ki_out_of_memory(err);
    job->evidence = a.evidence;
    return KINGEST_OK;
}

bool ki_converter_prepare(ki_converter *converter, size_t rows) {
    char *valid = ki_buffer_reserve(&converter->valid, rows / 8 + 1);
    if (valid)
        memset(valid, 0xFF, rows / 8 + 1);
    return valid && ki_buffer_reserve(&converter->values, rows * sizeof(ki_value)) &&
           ki_buffer_reserve(&converter->cells, rows * sizeof(ki_cell));
}

void ki_converter_free(ki_converter *converter) {
    ki_buffer_free(&converter->values);
    ki_buffer_free(&converter->valid);
    ki_buffer_free(&converter->cells);
}
