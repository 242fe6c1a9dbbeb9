#include "ingest/finish.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "ingest/carve.h"
#include "ingest/census.h"
#include "ingest/scatter.h"

/* So many partitions, so small on average, earn a note. */
enum { MANY_PARTITIONS = 100, TINY_PARTITION = 100000 };

typedef kingest_status piece_visitor(ki_finisher *f, const ki_staged *staged, kingest_error *err);

static kingest_status visit_pieces(ki_finisher *f, piece_visitor *visit, kingest_error *err) {
    ki_staged staged = {.table = f->table};
    kingest_status status;
    do
        status = ki_staged_next(&staged, err);
    while (status == KINGEST_OK && staged.piece && (status = visit(f, &staged, err)) == KINGEST_OK);
    ki_staged_free(&staged);
    return status;
}

static bool is_final(const ki_staged *staged) {
    size_t columns = staged->table->column_count;
    for (size_t i = 0; i < columns; i++) {
        if (staged->sources[i] != i)
            return false;
        for (size_t group = 0; group < staged->piece->groups; group++)
            if (ki_staged_lags(staged, group, i))
                return false;
    }
    return staged->shard->segment.columns == columns;
}

static kingest_status add_piece(ki_finisher *f, const ki_staged *staged, kingest_error *err) {
    const ki_piece *piece = staged->piece;
    bool fits = ki_parts_have_room(&f->parts, 0, piece->written.size, piece->groups);
    bool adopted = !fits && is_final(staged);
    if (!fits)
        KI_TRY(ki_parts_start(&f->parts, 0, adopted ? piece : NULL, staged->path, err));
    if (!adopted)
        return ki_run_on_groups(f, staged->groups_before, piece->groups, true, ki_copy_group, NULL,
                                err);
    for (size_t group = 0; group < piece->groups; group++)
        ki_footer_add_group(&f->parts.footer, ki_staged_chunk(staged, group, 0));
    return KINGEST_OK;
}

static uint64_t typed_size(const ki_chunk *chunk) {
    uint64_t count = chunk->rows - chunk->nulls, bitmap = chunk->rows / 8;
    if (ki_type_is_text(chunk->type))
        return bitmap + count * sizeof(uint32_t) + chunk->text_size;
    unsigned bits = ki_bit_width(chunk->max.value.bits - chunk->min.value.bits);
    return bitmap +
           count * (ki_type_is_float(chunk->type) ? 8 : 1U << ki_bit_width((bits - !!bits) / 8));
}

static kingest_status measure_piece(ki_finisher *f, const ki_staged *staged, kingest_error *err) {
    for (size_t group = 0; group < staged->piece->groups; group++) {
        for (size_t i = 0; i < f->table->column_count; i++) {
            const ki_chunk *chunk = ki_staged_chunk(staged, group, i);
            f->typed_size += chunk ? typed_size(chunk) : 0;
        }
        uint64_t *end = KI_ADD(f->group_ends, f->group_count);
        if (!end)
            return ki_out_of_memory(err);
        *end = ki_first_row(f, f->group_count - 1) + ki_staged_rows(staged, group);
    }
    return KINGEST_OK;
}

/* Leaves in the footer only the columns that the files hold. */
static kingest_status plan_folders(ki_finisher *f, ki_field *fields, kingest_error *err) {
    ki_table *table = f->table;
    KI_TRY(ki_take_census(f, err));
    KI_TRY(ki_hive_plan(&f->hive, fields, table->column_count, table->keys, table->key_count,
                        f->crew->settings->options.partitions, err));
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (ki_hive_stores(&f->hive, i)) {
            f->stored[count] = i;
            fields[count++] = fields[i];
        }
    }
    f->parts.footer.field_count = count;
    table->partitions = f->partition_count;
    return KINGEST_OK;
}

static kingest_status reshape(ki_finisher *f, ki_field *fields, kingest_error *err) {
    uint64_t part_rows = f->crew->settings->options.part_rows;
    if (part_rows && (f->table->rows.kept - 1) / part_rows >= KI_MOST_PARTS)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s: --part-rows %" PRIu64 " would make over %d parts. Give a larger number",
                       f->table->planned->name, part_rows, KI_MOST_PARTS);
    KI_TRY(visit_pieces(f, measure_piece, err));
    if (f->table->key_count)
        KI_TRY(plan_folders(f, fields, err));
    if (!f->in_order)
        return ki_scatter(f, err);
    return ki_run_on_groups(f, 0, f->group_count, true, ki_carve_group, NULL, err);
}

/* Readers find no columns in a folder without files, and --partitions promises a number. */
static kingest_status add_empty_parts(ki_finisher *f, kingest_error *err) {
    const kingest_options *options = &f->crew->settings->options;
    size_t least = options->partition_by.count ? 1 : KI_MAX(1, options->partitions);
    for (size_t partition = 0; partition < f->partition_count; partition++) {
        while (f->parts.counts[partition] < least) {
            KI_TRY(ki_watch_check(f->crew->watch, err));
            KI_TRY(ki_parts_start(&f->parts, partition, NULL, NULL, err));
        }
    }
    return ki_parts_end(&f->parts, err);
}

static kingest_status add_notes(const ki_finisher *f, kingest_error *err) {
    ki_table *table = f->table;
    for (const ki_hive_key *key = f->hive.keys; key < f->hive.keys + f->hive.key_count; key++)
        if (key->why_stored)
            KI_TRY(
                ki_strings_add(&table->notes, err,
                               "the folders are named %s=, and %s stays in the files, because %s",
                               key->name, key->field.name, key->why_stored));
    if (table->partitions < MANY_PARTITIONS || table->bytes / table->partitions >= TINY_PARTITION)
        return KINGEST_OK;
    return ki_strings_add(&table->notes, err,
                          "its %zu partitions hold only %" PRIu64 " bytes each on average, which "
                          "slows readers; --partitions N makes N in all",
                          table->partitions, table->bytes / table->partitions);
}

static kingest_status write_parts(ki_finisher *f, ki_field *fields, kingest_error *err) {
    ki_table *table = f->table;
    const ki_settings *settings = f->crew->settings;
    for (size_t i = 0; i < table->column_count; i++) {
        const ki_table_column *column = &table->columns[i];
        fields[i] = (ki_field){column->name, column->reading.type, column->reading.utc,
                               ki_table_nulls(column) > 0};
        f->stored[i] = i;
    }
    for (size_t i = 0; i < settings->threads; i++) {
        f->hands[i].worker = &f->crew->workers[i];
        f->hands[i].worker->encoder.pages.hasty = false;
    }
    const kingest_options *options = &settings->options;
    bool by_rows = options->part_rows || (options->partitions && !options->partition_by.count);
    f->parts.part_size = by_rows && !options->part_size ? KI_ANY_SIZE : settings->part_size;
    if (table->rows.kept && (by_rows || table->key_count))
        KI_TRY(reshape(f, fields, err));
    else
        KI_TRY(visit_pieces(f, add_piece, err));
    KI_TRY(add_empty_parts(f, err));
    ki_ledger_sort(&table->checksums, 1);
    table->bytes = f->parts.bytes;
    table->parts = table->files.count;
    return add_notes(f, err);
}

static kingest_status gather_rejected(const ki_table *table, const ki_output *output, size_t id,
                                      kingest_error *err) {
    int to, from;
    KI_TRY(ki_open_taking(ki_output_staged_rejected(output, id), KI_CREATE, &to, err));
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < table->store_count && status == KINGEST_OK; i++) {
        const ki_segment *segment = &table->stores[i]->segment;
        if (!segment->rejected_size)
            continue;
        status = ki_open_taking(ki_segment_rejected_path(segment), O_RDONLY, &from, err);
        if (status == KINGEST_OK) {
            status = ki_copy_range(from, 0, segment->rejected_size, to, &(ki_written){0},
                                   output->staging, err);
            (void)close(from); /* read only */
        }
    }
    return ki_close(&to, output->staging, err) == KINGEST_OK ? status : KINGEST_EDISK;
}

kingest_status ki_finish_table(ki_crew *crew, ki_table *table, const ki_output *output, size_t id,
                               kingest_error *err) {
    size_t count = table->column_count;
    ki_field *fields = calloc(count, sizeof *fields);
    char *folder = ki_output_staged_folder(output, id);
    ki_finisher f = {
        .crew = crew,
        .table = table,
        .hands = calloc(crew->settings->threads, sizeof *f.hands),
        .parts = {folder, &f.hive, .footer = {fields, .field_count = count}, .fd = -1,
                  .files = &table->files, .checksums = &table->checksums},
        .stored = calloc(count, sizeof *f.stored),
        .partition_count = 1,
        .numbers_fd = -1,
        .in_order = true,
    };
    f.parts.counts = calloc(table->key_count ? KI_MOST_PARTITIONS : 1, sizeof *f.parts.counts);
    kingest_status status = fields && folder && f.hands && f.stored && f.parts.counts
                                ? write_parts(&f, fields, err)
                                : ki_out_of_memory(err);
    if (status == KINGEST_OK && table->rows.rejected)
        status = gather_rejected(table, output, id, err);
    ki_finisher_free(&f);
    free(folder);
    free(fields);
    return status;
}
