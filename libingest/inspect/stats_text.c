/* The figures of any number of groups, a line for each, as CSV or JSON. */
#include <stdlib.h>

#include "inspect/cell.h"
#include "inspect/stats.h"
#include "kingest/inspect.h"

enum { FIGURES_IN_A_PIECE = 32768 };

/* A figure of every line, and the JSON or the comma that comes before it. */
typedef struct {
    const ki_tally *tally;
    ki_figure figure;
    size_t label_end; /* in `labels` */
} entry;

typedef struct {
    ki_stats stats;
    bool json;
    entry *entries;
    size_t entry_count;
    ki_buffer labels;
    size_t lines_in_a_piece;
} job;

static void append_json_name(ki_buffer *out, const char *before, const char *name) {
    ki_buffer_text(out, before);
    ki_append_quoted(out, ki_span_of(name));
}

static void append_label(job *j, const ki_tally *tally, ki_figure figure) {
    if (j->json && figure == 0) {
        append_json_name(&j->labels, tally == j->stats.tallies ? ", \"columns\": {" : "}, ",
                         tally->field->name);
        ki_buffer_text(&j->labels, ": {");
    }
    if (j->json)
        ki_buffer_printf(&j->labels, "%s\"%s\": ", figure ? ", " : "", ki_figure_names[figure]);
    else
        ki_buffer_byte(&j->labels, ',');
}

static kingest_status plan_lines(job *j, kingest_error *err) {
    for (const ki_tally *t = j->stats.tallies; t < j->stats.tallies + j->stats.tally_count; t++) {
        for (ki_figure figure = 0; figure < KI_FIGURES; figure++) {
            if (!ki_tally_has(t, figure))
                continue;
            entry *added = KI_ADD(j->entries, j->entry_count);
            if (!added)
                return ki_out_of_memory(err);
            append_label(j, t, figure);
            *added = (entry){t, figure, j->labels.size};
        }
    }
    j->lines_in_a_piece = 1 + FIGURES_IN_A_PIECE / (1 + j->entry_count);
    return ki_buffer_check(&j->labels, err);
}

static void append_csv_header(const job *j, ki_buffer *out) {
    const ki_grouping *grouping = &j->stats.grouping;
    for (size_t i = 0; i < grouping->key_count; i++) {
        ki_append_title(out, grouping->keys[i].field->name, false);
        ki_buffer_byte(out, ',');
    }
    ki_buffer_text(out, "rows");
    for (const entry *e = j->entries; e < j->entries + j->entry_count; e++) {
        char *name = ki_format("%s_%s", e->tally->field->name, ki_figure_names[e->figure]);
        out->failed |= !name;
        ki_buffer_byte(out, ',');
        ki_append_title(out, name ? name : "", false);
        free(name);
    }
    ki_buffer_byte(out, '\n');
}

static void append_json_header(const job *j, ki_buffer *out) {
    const ki_stats *s = &j->stats;
    append_json_name(out, "{\n  \"table\": ", s->table.name);
    ki_buffer_text(out, ",\n  \"by\": [");
    for (size_t i = 0; i < s->grouping.key_count; i++)
        append_json_name(out, i ? ", " : "", s->grouping.keys[i].field->name);
    ki_buffer_printf(out, "],\n  \"group_count\": %zu,\n  \"groups\": [", s->group_count);
}

/* Makes JSON of the printed value from `start` to `end`: times, inf and nan are strings. */
static char *make_json(char *start, char *end, bool time) {
    if (start == end)
        return mempcpy(start, "null", 4);
    if (!time && end[-1] != 'f' && end[-1] != 'n')
        return end;
    memmove(start + 1, start, (size_t)(end - start));
    *start = end[1] = '"';
    return end + 2;
}

static void append_key(const job *j, const ki_field *field, const ki_key_values *key, size_t i,
                       ki_buffer *out) {
    bool text = key->known[i] && ki_type_is_text(field->type);
    if (text && j->json) {
        ki_append_quoted(out, key->texts[i]);
        return;
    }
    size_t longest = text ? ki_longest_cell(key->texts[i].size) : KI_LONGEST_VALUE;
    char *start = ki_buffer_reserve(out, longest), *end = start;
    if (!start)
        return;
    if (text)
        end = ki_put_cell(&(ki_quoting){0}, key->texts[i], start);
    else if (key->known[i])
        end = ki_field_printer(field)(key->values[i], start);
    if (j->json)
        end = make_json(start, end, ki_type_is_time(field->type));
    out->size += (size_t)(end - start);
}

static char *put_figures(const job *j, size_t place, char *to) {
    uint64_t rows = ki_stats_rows(&j->stats, place);
    size_t slot = ki_stats_slot(&j->stats, place), label = 0;
    to = ki_print_wide(rows, to);
    for (const entry *e = j->entries; e < j->entries + j->entry_count; label = e++->label_end) {
        char *start = ki_copy_text(to, (ki_span){j->labels.data + label, e->label_end - label});
        to = ki_tally_print(e->tally, slot, rows, e->figure, start);
        if (j->json)
            to = make_json(start, to,
                           e->figure >= KI_FIGURE_MIN && ki_type_is_time(e->tally->field->type));
    }
    return stpcpy(to, j->json ? "}}}" : "\n");
}

/* Its keys are number `i` of `keys`. */
static void append_line(const job *j, size_t place, const ki_key_values *keys, size_t i,
                        ki_buffer *out) {
    const ki_grouping *grouping = &j->stats.grouping;
    if (j->json)
        ki_buffer_text(out, place ? ",\n    {\"key\": [" : "\n    {\"key\": [");
    for (size_t k = 0; k < grouping->key_count; k++) {
        append_key(j, grouping->keys[k].field, &keys[k], i, out);
        if (!j->json || k + 1 < grouping->key_count)
            ki_buffer_byte(out, ',');
    }
    if (j->json)
        ki_buffer_text(out, "], \"rows\": ");
    char *room = ki_buffer_reserve(out, j->labels.size + (j->entry_count + 1) * KI_LONGEST_VALUE);
    if (room)
        out->size += (size_t)(put_figures(j, place, room) - room);
}

static kingest_status write_piece(void *shared, ki_hand *hand, size_t number) {
    job *j = shared;
    const ki_stats *s = &j->stats;
    size_t first = s->first + number * j->lines_in_a_piece;
    ki_key_values *keys = calloc(s->grouping.key_count + 1, sizeof *keys);
    if (!keys)
        return ki_out_of_memory(&hand->err);
    for (size_t end = KI_MIN(s->end, first + j->lines_in_a_piece), count; first < end;
         first += count) {
        count = KI_MIN(end - first, KI_KEYS_AT_ONCE);
        ki_grouping_values(&s->grouping, &s->order[first], count, keys);
        ki_stats_prefetch(s, first, count);
        for (size_t i = 0; i < count; i++)
            append_line(j, first + i, keys, i, &hand->text);
    }
    free(keys);
    return ki_inspector_write(&j->stats.inspector, hand, number, true);
}

static kingest_status write_groups(job *j, size_t groups, kingest_error *err) {
    ki_stats *s = &j->stats;
    ki_buffer *text = &s->inspector.hands->text;
    KI_TRY(plan_lines(j, err));
    (j->json ? append_json_header : append_csv_header)(j, text);
    KI_TRY(ki_inspector_write_now(&s->inspector, text, err));
    for (size_t last = KI_MIN(groups, s->group_count); s->end < last;) {
        KI_TRY(ki_stats_next_window(s, last, err));
        size_t pieces = (s->end - s->first - 1) / j->lines_in_a_piece + 1;
        KI_TRY(ki_inspector_run(&s->inspector, pieces, SIZE_MAX, write_piece, j, err));
    }
    ki_buffer_text(text, j->json ? "\n  ]\n}\n" : "");
    return ki_inspector_write_now(&s->inspector, text, err);
}

kingest_status kingest_stats_write(const char *table, kingest_strings by, size_t groups,
                                   const kingest_options *options, const char *format, int fd,
                                   kingest_error *err) {
    job j = {.json = strcmp(format, "json") == 0};
    if (!j.json && strcmp(format, "csv") != 0)
        return ki_fail(err, KINGEST_EUSAGE, "--format takes csv or json, not '%s'", format);
    kingest_status status = ki_stats_open(&j.stats, table, by, options, err);
    j.stats.inspector.fd = fd;
    j.stats.inspector.fd_name = "the output";
    if (status == KINGEST_OK)
        status = write_groups(&j, groups, err);
    free(j.entries);
    ki_buffer_free(&j.labels);
    ki_stats_close(&j.stats);
    return status;
}
