/* Written as it goes, a line for each column, since cJSON holds no 64-bit integer. */
#include "report/json.h"

#include <math.h>

#include "base/utf8.h"
#include "column/print.h"
#include "report/model.h"
#include "schema/file.h"

#define ONE_LINE (-1)

static void put_text(ki_buffer *out, const char *before, const char *text) {
    ki_buffer_text(out, before);
    if (text) /* a long message may have been cut inside a character */
        ki_append_quoted(out, (ki_span){text, ki_utf8_valid_length(text, strlen(text))});
    else
        ki_buffer_text(out, "null");
}

static void put_number(ki_buffer *out, ki_type type, ki_value value) {
    char text[KI_LONGEST_VALUE];
    ki_buffer_append(out, text, ki_print_value(type, value, text));
}

/* JSON has no infinity. */
bool ki_json_is_bare(ki_type type, const char *text) {
    return !ki_type_is_text(type) && !ki_type_is_time(type) && !strstr(text, "inf");
}

static void put_value(ki_buffer *out, ki_type type, const char *text) {
    if (text && ki_json_is_bare(type, text))
        ki_buffer_text(out, text);
    else
        put_text(out, "", text);
}

/* Starts an array's or an object's item number `index`. */
static void put_gap(ki_buffer *out, int depth, size_t index) {
    ki_buffer_text(out, !index ? "" : depth == ONE_LINE ? ", " : ",");
    if (depth != ONE_LINE)
        ki_buffer_printf(out, "\n%*s", 2 * depth, "");
}

static void put_end(ki_buffer *out, int depth, size_t count, char bracket) {
    if (count)
        put_gap(out, depth, 0);
    ki_buffer_byte(out, bracket);
}

static int inside(int depth) {
    return depth == ONE_LINE ? ONE_LINE : depth + 1;
}

static void put_values(ki_buffer *out, int depth, ki_type type, const kingest_strings *list) {
    ki_buffer_byte(out, '[');
    for (size_t i = 0; i < list->count; i++) {
        put_gap(out, inside(depth), i);
        put_value(out, type, list->items[i]);
    }
    put_end(out, depth, list->count, ']');
}

static void put_frequencies(ki_buffer *out, ki_type type, const kingest_frequencies *list) {
    for (size_t i = 0; i < list->count; i++) {
        ki_buffer_text(out, i ? ", " : "{\"values\": [");
        put_value(out, type, list->items[i].value);
    }
    for (size_t i = 0; i < list->count; i++) {
        ki_buffer_text(out, i ? ", " : "], \"counts\": [");
        put_number(out, KI_INT64, (ki_value){.bits = list->items[i].count});
    }
    ki_buffer_text(out, "]}");
}

static bool applies(const ki_report_field *field, const void *place) {
    switch (field->holds) {
    case KI_HOLDS_COUNT:
        return *(const uint64_t *)place != KINGEST_UNKNOWN_SIZE;
    case KI_HOLDS_REAL:
        return isfinite(*(const double *)place);
    case KI_HOLDS_FLAG:
        return *(const bool *)place;
    case KI_HOLDS_TEXTS:
    case KI_HOLDS_VALUES:
        return ((const kingest_strings *)place)->count;
    case KI_HOLDS_FREQUENCIES:
        return ((const kingest_frequencies *)place)->count;
    default:
        return *(void *const *)place;
    }
}

static void put_fields(ki_buffer *out, int depth, const ki_report_record *record, const char *data,
                       size_t written);

static void put_records(ki_buffer *out, int depth, const ki_report_record *record,
                        const char *items, size_t count) {
    ki_buffer_byte(out, '[');
    for (size_t i = 0; i < count; i++) {
        put_gap(out, depth + 1, i);
        ki_buffer_byte(out, '{');
        put_fields(out, record->one_line ? ONE_LINE : depth + 1, record, items + i * record->size,
                   0);
    }
    put_end(out, depth, count, ']');
}

static void put_field(ki_buffer *out, int depth, const ki_report_field *field, const char *data,
                      ki_type type) {
    const void *place = data + field->offset;
    switch (field->holds) {
    case KI_HOLDS_TEXT:
    case KI_HOLDS_TYPE:
    case KI_HOLDS_VALUE:
        put_value(out, field->holds == KI_HOLDS_VALUE ? type : KI_STRING, *(char *const *)place);
        break;
    case KI_HOLDS_COUNT:
        put_number(out, KI_INT64, (ki_value){.bits = *(const uint64_t *)place});
        break;
    case KI_HOLDS_REAL:
        put_number(out, KI_FLOAT64, (ki_value){.real = *(const double *)place});
        break;
    case KI_HOLDS_FLAG:
        ki_buffer_text(out, field->when_set        ? field->when_set
                            : *(const bool *)place ? "true"
                                                   : "false");
        break;
    case KI_HOLDS_TEXTS:
    case KI_HOLDS_VALUES:
        put_values(out, depth, field->holds == KI_HOLDS_VALUES ? type : KI_STRING, place);
        break;
    case KI_HOLDS_FREQUENCIES:
        put_frequencies(out, type, place);
        break;
    case KI_HOLDS_RECORDS:
        put_records(out, depth, field->records, *(char *const *)place,
                    *(const size_t *)(data + field->count_offset));
    }
}

/* Ends an object that has `written` keys so far. */
static void put_fields(ki_buffer *out, int depth, const ki_report_record *record, const char *data,
                       size_t written) {
    bool column = record == &ki_record_of_column;
    ki_type type = column ? ki_report_type((const kingest_column *)data) : KI_STRING;
    for (const ki_report_field *field = record->fields; field->key; field++) {
        if (!field->always && !applies(field, data + field->offset))
            continue;
        put_gap(out, inside(depth), written++);
        put_text(out, "", field->key);
        ki_buffer_text(out, ": ");
        put_field(out, inside(depth), field, data, type);
    }
    put_end(out, depth, written, '}');
}

static void put_format(ki_buffer *out) {
    ki_buffer_printf(out, "{\n  \"format_version\": %d", KI_FORMAT_VERSION);
}

void ki_append_report_json(ki_buffer *out, const kingest_report *report) {
    put_format(out);
    put_fields(out, 0, &ki_record_of_report, (const char *)report, 1);
    ki_buffer_byte(out, '\n');
}

static void put_schema_table(ki_buffer *out, const kingest_table *table) {
    put_text(out, "{\n      \"name\": ", table->name);
    put_text(out, ",\n      \"file\": ", table->shard_count ? table->shards[0].path : NULL);
    ki_buffer_text(out, ",\n      \"columns\": [");
    for (size_t i = 0; i < table->column_count; i++) {
        const kingest_column *column = &table->columns[i];
        put_gap(out, 4, i);
        put_text(out, "{\"name\": ", column->name);
        put_text(out, ", \"type\": ", column->type);
        put_text(out, ", \"inferred\": ", column->set ? NULL : column->type);
        ki_buffer_text(out, column->undecided ? ", \"undecided\": true" : "");
        if (column->examples.count) {
            ki_buffer_text(out, ", \"examples\": ");
            put_values(out, ONE_LINE, KI_STRING, &column->examples);
        }
        ki_buffer_byte(out, '}');
    }
    ki_buffer_text(out, "\n      ]\n    }");
}

static void open_list(ki_buffer *out, const char *key) {
    put_format(out);
    ki_buffer_printf(out, ",\n  \"kingest_version\": \"%s\",\n  \"%s\": [", kingest_version(), key);
}

void ki_append_schema_json(ki_buffer *out, const kingest_report *report, const ki_span *edited) {
    open_list(out, "tables");
    for (size_t i = 0; i < report->table_count; i++) {
        put_gap(out, 2, i);
        if (edited && edited[i].data)
            ki_buffer_append(out, edited[i].data, edited[i].size);
        else
            put_schema_table(out, &report->tables[i]);
    }
    ki_buffer_text(out, "\n  ]\n}\n");
}

void ki_append_members_json(ki_buffer *out, const kingest_report *report) {
    open_list(out, "members");
    for (size_t i = 0; i < report->member_count; i++) {
        const kingest_member *member = &report->members[i];
        put_gap(out, 2, i);
        put_text(out, "{\"name\": ", member->path);
        ki_buffer_text(out, ", \"size\": ");
        if (member->size == KINGEST_UNKNOWN_SIZE)
            ki_buffer_text(out, "null");
        else
            put_number(out, KI_INT64, (ki_value){.bits = member->size});
        put_text(out, ", \"table\": ", member->table);
        ki_buffer_text(out, ", \"source\": ");
        put_number(out, KI_INT64, (ki_value){.bits = member->source});
        ki_buffer_text(out, member->to_read ? ", \"to_read\": true" : "");
        ki_buffer_text(out, member->copied ? ", \"copied\": true}" : "}");
    }
    ki_buffer_text(out, "\n  ],\n  \"notes\": ");
    put_values(out, 1, KI_STRING, &report->notes);
    ki_buffer_text(out, ",\n  \"failures\": ");
    put_values(out, 1, KI_STRING, &report->failures);
    ki_buffer_text(out, "\n}\n");
}
