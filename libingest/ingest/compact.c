#include "ingest/compact.h"

#include <stdlib.h>

/* What the tables have under one name. */
typedef struct {
    bool typed; /* some table has a value in it */
    bool utc;
    ki_type type;
    uint64_t values;
    uint64_t distinct;
} shared;

typedef struct {
    ki_map index; /* + 1 */
    shared *items;
    size_t count;
} shared_columns;

static shared *shared_as(shared_columns *all, const char *name) {
    size_t *number = ki_map_at(&all->index, name);
    if (number && !*number && KI_ADD(all->items, all->count))
        *number = all->count;
    return number && *number ? &all->items[*number - 1] : NULL;
}

typedef void (*visit)(const ki_table *table, ki_table_column *column, shared *with);

/* Calls `gather` for every column whose type the user did not set, and then `apply`. */
static kingest_status gather_and_apply(ki_table *tables, size_t count, visit gather, visit apply,
                                       bool *changed, kingest_error *err) {
    shared_columns all = {.index.ignore_case = true};
    kingest_status status = KINGEST_OK;
    for (int pass = 0; pass < 2; pass++) {
        for (ki_table *table = tables; table < tables + count; table++) {
            for (size_t i = 0; i < table->column_count && status == KINGEST_OK; i++) {
                ki_table_column *column = &table->columns[i];
                shared *with = shared_as(&all, column->name);
                ki_type before = column->reading.type;
                if (!with)
                    status = ki_out_of_memory(err);
                else if (!column->rules->set)
                    (pass ? apply : gather)(table, column, with);
                *changed |= column->reading.type != before;
            }
        }
    }
    ki_map_free(&all.index);
    free(all.items);
    return status;
}

static bool is_number(ki_type type) {
    return ki_type_is_integer(type) || ki_type_is_float(type);
}

static void gather_type(const ki_table *table, ki_table_column *column, shared *with) {
    (void)table;
    ki_type own = column->reading.type, other = with->typed ? with->type : own;
    /* One table's row names say nothing of another's row numbers. */
    if (column->reading.doubt == KI_DOUBT_EMPTY || (column->is_index && ki_type_is_text(own)))
        return;
    /* Within one kind, the types are listed from narrow to wide. */
    bool one_kind = own == other || (is_number(own) && is_number(other)) ||
                    (ki_type_is_time(own) && ki_type_is_time(other));
    with->type = one_kind ? KI_MAX(own, other) : KI_STRING;
    with->utc |= column->reading.utc;
    with->typed = true;
}

static void apply_type(const ki_table *table, ki_table_column *column, shared *with) {
    ki_reading before = column->reading;
    if (!with->typed || before.type == with->type ||
        (ki_type_is_text(before.type) && before.doubt != KI_DOUBT_EMPTY))
        return;
    column->evidence.facts |= ki_facts_of_type(with->type);
    column->evidence.facts |= with->type == KI_FLOAT64 ? KI_HAS_VAST : 0; /* for --float32 */
    column->evidence.facts |= before.doubt == KI_DOUBT_EMPTY && with->utc ? KI_HAS_ZONE : 0;
    ki_table_decide_column(table, column);
    column->evidence.facts |= ki_type_is_text(column->reading.type) ? KI_TEXT_ELSEWHERE : 0;
}

kingest_status ki_compact_agree(ki_table *tables, size_t count, kingest_error *err) {
    /* A column may overshoot, as integers do that no float32 holds, and then the others follow. */
    for (bool changed = count > 1; changed;) {
        changed = false;
        KI_TRY(gather_and_apply(tables, count, gather_type, apply_type, &changed, err));
    }
    return KINGEST_OK;
}

static void gather_repeats(const ki_table *table, ki_table_column *column, shared *with) {
    with->values += table->rows.kept - ki_table_nulls(column);
    with->distinct += ki_findings_distinct(table->findings, (size_t)(column - table->columns));
    with->type = column->reading.type == KI_CATEGORY ? KI_CATEGORY : with->type; /* as drafted */
}

static void apply_repeats(const ki_table *table, ki_table_column *column, shared *with) {
    (void)table;
    bool repeats = with->values && with->distinct <= with->values / 2;
    if (column->reading.type == KI_STRING && (repeats || with->type == KI_CATEGORY))
        column->reading.type = KI_CATEGORY;
}

kingest_status ki_compact_categorize(ki_table *tables, size_t count, kingest_error *err) {
    return gather_and_apply(tables, count, gather_repeats, apply_repeats, &(bool){false}, err);
}
