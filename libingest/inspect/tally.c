#include "inspect/tally.h"

#include <math.h>

#include "base/large.h"
#include "inspect/cell.h"

const char *const ki_figure_names[KI_FIGURES] = {"count", "nulls", "sum", "mean", "min", "max"};

typedef struct {
    union {
        __int128 whole; /* which 2^64 rows could not overflow */
        struct {
            double real;
            double lost; /* in rounding the sums so far */
        };
    };
    ki_value min;
    ki_value max;
} total;

size_t ki_tally_slot_size(const ki_tally *tally) {
    return sizeof(uint64_t) + (ki_type_is_text(tally->field->type) ? 0 : sizeof(total));
}

uint64_t *ki_counts_up_to(ki_buffer *counts, size_t count) {
    size_t more = count * sizeof(uint64_t) - KI_MIN(counts->size, count * sizeof(uint64_t));
    char *room = ki_buffer_reserve_large(counts, more);
    if (!room)
        return NULL;
    memset(room, 0, more);
    counts->size += more;
    return (uint64_t *)counts->data;
}

static total *totals_up_to(ki_tally *tally, size_t count) {
    ki_buffer *buffer = &tally->totals;
    size_t had = buffer->size / sizeof(total);
    if (!ki_buffer_reserve_large(buffer, (count - had) * sizeof(total)))
        return NULL;
    total *totals = (total *)buffer->data, none = {.min = {INT64_MAX}, .max = {INT64_MIN}};
    if (ki_type_is_float(tally->field->type))
        none = (total){.min.real = INFINITY, .max.real = -INFINITY};
    for (size_t i = had; i < count; i++)
        totals[i] = none;
    buffer->size = count * sizeof(total);
    return totals;
}

KI_INLINE void add_value(total *t, ki_value value, bool real) {
    if (real) {
        double sum = t->real + value.real, added = sum - t->real; /* Knuth's exact sum of two */
        t->lost += (t->real - (sum - added)) + (value.real - added);
        t->real = sum;
        t->min.real = KI_MIN(t->min.real, value.real);
        t->max.real = KI_MAX(t->max.real, value.real);
    } else {
        t->whole += value.integer;
        t->min.integer = KI_MIN(t->min.integer, value.integer);
        t->max.integer = KI_MAX(t->max.integer, value.integer);
    }
}

KI_INLINE void add_values(total *restrict totals, const uint32_t *slots, ki_slice slice,
                          bool real) {
    for (size_t i = 0; i < slice.count; i++)
        add_value(&totals[slots[ki_slice_place(&slice, i)]],
                  slice.items.values[ki_slice_item(&slice, i)], real);
}

static void add_nulls(uint64_t *restrict nulls, const uint32_t *slots, const ki_slice *slice) {
    for (size_t i = 0, row = 0; i <= slice->count; i++, row++)
        for (size_t end = i < slice->count ? slice->places[i] : slice->rows; row < end; row++)
            nulls[slots[row]]++;
}

kingest_status ki_tally_add(ki_tally *tally, ki_hand *hand, const ki_row_group *rows,
                            const uint32_t *slots, size_t slot_count) {
    ki_type type = tally->field->type;
    bool text = ki_type_is_text(type);
    if (text && !ki_row_group_has_nulls(rows, tally->column))
        return KINGEST_OK;
    total *totals = totals_up_to(tally, text ? 0 : slot_count);
    if (!totals)
        return ki_out_of_memory(&hand->err);
    KI_TRY(ki_column_start(&hand->reader, &hand->unpacker, rows, tally->column, &hand->err));
    ki_slice slice;
    for (const uint32_t *end = slots + rows->rows; slots < end; slots += slice.rows) {
        KI_TRY(ki_column_read(&hand->reader, KI_SLICE_ROWS, &slice, &hand->err));
        if (slice.places) {
            uint64_t *nulls = ki_counts_up_to(&tally->nulls, slot_count);
            if (!nulls)
                return ki_out_of_memory(&hand->err);
            add_nulls(nulls, slots, &slice);
        }
        if (ki_type_is_float(type))
            add_values(totals, slots, slice, true);
        else if (!text)
            add_values(totals, slots, slice, false);
    }
    return KINGEST_OK;
}

void ki_tally_prefetch(const ki_tally *tally, size_t slot) {
    if (tally->totals.size)
        __builtin_prefetch(tally->totals.data + slot * sizeof(total));
    if (slot < tally->nulls.size / sizeof(uint64_t))
        __builtin_prefetch(tally->nulls.data + slot * sizeof(uint64_t));
}

bool ki_tally_has(const ki_tally *tally, ki_figure figure) {
    ki_type type = tally->field->type;
    return figure <= KI_FIGURE_NULLS ||
           (!ki_type_is_text(type) && (figure >= KI_FIGURE_MIN || !ki_type_is_time(type)));
}

static double sum_of(const total *t, bool real) {
    return !real ? (double)t->whole : isfinite(t->real) ? t->real + t->lost : t->real;
}

char *ki_tally_print(const ki_tally *tally, size_t slot, uint64_t rows, ki_figure figure,
                     char *out) {
    const ki_field *field = tally->field;
    bool counted = slot < tally->nulls.size / sizeof(uint64_t),
         real = ki_type_is_float(field->type);
    uint64_t nulls = counted ? ((const uint64_t *)tally->nulls.data)[slot] : 0,
             count = rows - nulls;
    if (figure <= KI_FIGURE_NULLS)
        return ki_print_wide(figure == KI_FIGURE_NULLS ? nulls : count, out);
    if (!count)
        return out;
    const total *t = (const total *)tally->totals.data + slot;
    if (figure >= KI_FIGURE_MIN)
        return ki_field_printer(field)(figure == KI_FIGURE_MIN ? t->min : t->max, out);
    if (figure == KI_FIGURE_SUM && !real)
        return ki_print_wide(t->whole, out);
    double result = sum_of(t, real) / (figure == KI_FIGURE_MEAN ? (double)count : 1);
    return ki_printer_of(KI_FLOAT64)((ki_value){.real = result}, out);
}

void ki_tally_free(ki_tally *tally) {
    ki_buffer_free(&tally->nulls);
    ki_buffer_free(&tally->totals);
}
