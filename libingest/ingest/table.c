#include "ingest/table.h"

#include <stdlib.h>

#include "schema/fill.h"

/* Columns at the right edge with no name and no value are none. */
static size_t real_columns(const ki_shard *shard) {
    size_t count = shard->placeholder ? 0 : shard->column_count;
    while (count > 1 && shard->columns[count - 1].field >= shard->layout.named_columns &&
           shard->evidence[count - 1].nulls == shard->rows.kept)
        count--;
    return count;
}

/* Shards mostly have the same columns, so `likely` spares a search. */
static ki_table_column *find_or_add(ki_table *table, const char *name, size_t likely) {
    if (likely < table->column_count && strcmp(table->columns[likely].name, name) == 0)
        return &table->columns[likely];
    size_t *number = ki_map_at(&table->index, name);
    if (!number || *number)
        return number ? &table->columns[*number - 1] : NULL;
    ki_table_column *column = KI_ADD(table->columns, table->column_count);
    if (column) {
        column->name = name;
        *number = table->column_count;
    }
    return column;
}

static bool starts_with_no_name(const ki_layout *layout) {
    const ki_buffer *header = &layout->header;
    size_t at = header->size > 2 && memcmp(header->data, "\"\"", 2) == 0 ? 2 : 0;
    return header->size && header->data[at] == layout->dialect.delimiter[0];
}

static kingest_status join_shard(ki_table *table, ki_shard *shard, kingest_error *err) {
    for (size_t i = 0, count = real_columns(shard); i < count; i++) {
        ki_table_column *column = find_or_add(table, shard->columns[i].name, i);
        if (!column)
            return ki_out_of_memory(err);
        const ki_rules *rules = &shard->rules[i];
        column->rules = column->rules ? column->rules : rules;
        if (rules->set != column->rules->set || (rules->set && rules->type != column->rules->type))
            return ki_fail(
                err, KINGEST_EUSAGE,
                "%s: column %s is set to another type than in the "
                "other members of %s. Give it one with --type, or keep them apart with --no-merge",
                shard->path, column->name, table->planned->name);
        if (shard->examples && (!column->examples || !column->examples->count))
            column->examples = &shard->examples[i];
        ki_evidence evidence = shard->evidence[i];
        evidence.odd_line = column->odd_path ? 0 : evidence.odd_line;
        column->odd_path = evidence.odd_line ? ki_shard_label(shard) : column->odd_path;
        /* Turned back into nulls once the table's rows are known, for shards that lack the column.
         */
        evidence.nulls -= shard->rows.kept;
        ki_evidence_add(&column->evidence, &evidence);
        column->shard_count++;
        column->rank = shard->columns[i].rank;
        column->is_index = !shard->columns[i].field && starts_with_no_name(&shard->layout);
    }
    ki_row_counts_add(&table->rows, &shard->rows);
    table->among_commas |= shard->layout.decimal_commas;
    return KINGEST_OK;
}

static int by_rank(const void *left, const void *right, void *index) {
    const ki_table_column *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (int)ki_map_get(index, a->name) - (int)ki_map_get(index, b->name);
}

/* The first member may lack a column that --columns names early. */
static kingest_status order_columns(ki_table *table, kingest_error *err) {
    qsort_r(table->columns, table->column_count, sizeof *table->columns, by_rank, &table->index);
    for (size_t i = 0; i < table->column_count; i++) {
        size_t *number = ki_map_at(&table->index, table->columns[i].name);
        if (!number)
            return ki_out_of_memory(err);
        *number = i + 1;
    }
    return KINGEST_OK;
}

/* A fill may widen its column. Only one that names the column may make it text. */
static void take_fill(const ki_table *table, ki_table_column *c) {
    ki_facts gained = ki_fill_facts(c->rules, c->evidence.facts, table->among_commas);
    if (gained != KI_HAS_ODD || ki_type_is_text(c->reading.type))
        c->evidence.facts |= gained;
    else if (c->rules->fill_is_named && !c->evidence.null_like)
        c->evidence.facts |= gained | KI_TEXT_BY_FILL;
    c->reading = ki_decide(c->evidence.facts, c->rules, table->among_commas);
    c->filled = ki_fill_fits(c->rules, &c->reading, &(ki_value){0});
}

void ki_table_decide_column(const ki_table *table, ki_table_column *c) {
    c->reading = ki_decide(c->evidence.facts, c->rules, table->among_commas);
    c->filled = false;
    if (c->rules->fill && ki_table_nulls(c))
        take_fill(table, c);
}

static kingest_status decide(ki_table *table, kingest_error *err) {
    ki_table_column *end = table->columns + table->column_count;
    for (ki_table_column *c = table->columns; c < end; c++)
        table->among_commas |= ki_decide(c->evidence.facts, c->rules, false).decimal_comma;
    for (ki_table_column *c = table->columns; c < end; c++) {
        c->evidence.nulls += table->rows.kept;
        ki_table_decide_column(table, c);
        if (c->rules->fill_is_named && ki_table_nulls(c))
            return ki_fail(err, KINGEST_EUSAGE,
                           "%s: the --fill of column %s does not fit %s. --type and --null can "
                           "make it text with nulls to fill",
                           table->planned->name, c->name, ki_type_name(c->reading.type));
        if (!c->rules->set || c->reading.type == c->rules->type)
            continue;
        ki_advice advice = ki_advise(c->reading.doubt);
        if (table->shard_count == 1)
            return ki_fail_member(err, table->shards[0]->path, advice.remedy,
                                  "column %s cannot be %s, because %s", c->name,
                                  ki_type_name(c->rules->type), advice.cause);
        return ki_fail(err, KINGEST_EDATA, "%s: column %s cannot be %s, because %s; %s",
                       table->planned->name, c->name, ki_type_name(c->rules->type), advice.cause,
                       advice.remedy);
    }
    return KINGEST_OK;
}

static kingest_status add_source_column(ki_table *table, const char *name, kingest_error *err) {
    static const ki_rules text = {.type = KI_STRING};
    ki_table_column *column = find_or_add(table, name, 0);
    if (!column)
        return ki_out_of_memory(err);
    if (column->rules)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s already has a column %s. Give --source-column another name",
                       table->planned->name, column->name);
    column->rules = &text;
    column->is_source = true;
    column->shard_count = table->shard_count;
    return KINGEST_OK;
}

/* The table's column for one of a shard's, or NULL if it was dropped. */
static ki_table_column *column_of(const ki_table *table, const ki_shard *shard, size_t column) {
    if (column == shard->column_count)
        return &table->columns[table->column_count - 1];
    if (column < table->column_count && !shard->placeholder &&
        strcmp(table->columns[column].name, shard->columns[column].name) == 0)
        return &table->columns[column];
    size_t number = shard->placeholder ? 0 : ki_map_get(&table->index, shard->columns[column].name);
    return number ? &table->columns[number - 1] : NULL;
}

static kingest_status find_keys(ki_table *table, const ki_shard *shard, kingest_error *err) {
    for (size_t i = 0; i < shard->key_count; i++) {
        const ki_table_column *column =
            column_of(table, shard, KI_MIN(shard->keys[i], shard->column_count));
        size_t known = 0;
        while (column && known < table->key_count && column != &table->columns[table->keys[known]])
            known++;
        if (!column || known < table->key_count)
            continue;
        if (!KI_ADD(table->keys, table->key_count))
            return ki_out_of_memory(err);
        table->keys[known] = (size_t)(column - table->columns);
    }
    return KINGEST_OK;
}

kingest_status ki_table_join(ki_table *table, const ki_planned_table *planned,
                             const char *source_column, kingest_error *err) {
    *table = (ki_table){planned, calloc(planned->shard_count, sizeof(ki_shard *)),
                        .index.ignore_case = true};
    if (!table->shards)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < planned->shard_count; i++) {
        if (planned->shards[i]->state == KI_READ) {
            table->shards[table->shard_count++] = planned->shards[i];
            KI_TRY(join_shard(table, planned->shards[i], err));
        }
    }
    if (table->column_count > KI_MOST_COLUMNS)
        return ki_fail(err, KINGEST_EDATA, "%s would have %zu columns, and the limit is 100,000",
                       planned->name, table->column_count);
    if (planned->united && table->column_count)
        KI_TRY(order_columns(table, err));
    KI_TRY(decide(table, err));
    if (source_column)
        KI_TRY(add_source_column(table, source_column, err));
    if (!table->column_count)
        return ki_fail(err, KINGEST_EUSAGE,
                       "--columns and --drop leave %s no column; --skip leaves a member out",
                       planned->name);
    for (size_t i = 0; i < table->shard_count; i++)
        KI_TRY(find_keys(table, table->shards[i], err));
    return KINGEST_OK;
}

void ki_table_free(ki_table *table) {
    for (size_t i = 0; i < table->store_count; i++)
        if (table->stores[i] && table->stores[i]->state == KI_BUNDLE)
            ki_shard_free(table->stores[i]);
    free(table->stores);
    free(table->shards);
    free(table->columns);
    free(table->keys);
    ki_findings_free(table->findings);
    ki_strings_free(&table->files);
    free(table->checksums.entries);
    ki_strings_free(&table->notes);
    ki_map_free(&table->index);
    *table = (ki_table){0};
}

void ki_table_find_sources(const ki_table *table, const ki_shard *shard, size_t *sources) {
    for (size_t i = 0; i < table->column_count; i++)
        sources[i] = shard->state == KI_BUNDLE ? i : KI_NO_COLUMN;
    for (size_t i = 0; i < shard->segment.columns && shard->state != KI_BUNDLE; i++) {
        const ki_table_column *column = column_of(table, shard, i);
        if (column &&
            !(column->is_source && shard->label)) /* it was staged before that was known */
            sources[column - table->columns] = i;
    }
}

void ki_table_append_lost(const ki_table *table, const ki_shard *shard, ki_buffer *flags) {
    bool comma = false;
    for (size_t i = 0; i < shard->column_count; i++) {
        const ki_table_column *column =
            shard->evidence[i].losses ? column_of(table, shard, i) : NULL;
        if (!column || ki_can_mend(shard->evidence[i].losses, &column->reading))
            continue;
        ki_buffer_byte(flags, ' ');
        ki_append_scoped_flag(flags, "--type", shard->layout.names.items[shard->columns[i].field],
                              ki_type_name(column->reading.type));
        comma |= column->reading.decimal_comma;
    }
    if (comma)
        ki_buffer_text(flags, " --decimal ,");
}

void ki_table_seed(const ki_table *table, ki_shard *shard) {
    for (size_t i = 0; i < shard->column_count; i++) {
        const ki_table_column *column = column_of(table, shard, i);
        shard->evidence[i].facts |= column ? column->evidence.facts : 0;
    }
    shard->among_commas = table->among_commas;
    shard->state = KI_TO_READ;
}
