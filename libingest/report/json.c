#include "report/json.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"
#include "schema/file.h"

/* Written as it goes, a line for each column, since cJSON holds no 64-bit integer. */

static void put_text(ki_buffer *out, const char *before, const char *text) {
    ki_buffer_text(out, before);
    if (text) /* a long message may have been cut inside a character */
        ki_append_quoted(out, (ki_span){text, ki_utf8_valid_length(text, strlen(text))});
    else
        ki_buffer_text(out, "null");
}

static void put_texts(ki_buffer *out, const char *indent, const char *key, kingest_strings list) {
    ki_buffer_printf(out, ",\n%s\"%s\": [", indent, key);
    for (size_t i = 0; i < list.count; i++) {
        ki_buffer_printf(out, "%s\n%s  ", i ? "," : "", indent);
        put_text(out, "", list.items[i]);
    }
    ki_buffer_printf(out, "%s%s]", list.count ? "\n" : "", list.count ? indent : "");
}

static void put_bound(ki_buffer *out, const char *key, const kingest_column *column,
                      const char *text) {
    ki_type type = KI_STRING;
    if (!text || !ki_type_parse(ki_span_of(column->type), &type))
        return;
    const char *quote = ki_type_is_time(type) || strstr(text, "inf") ? "\"" : "";
    ki_buffer_printf(out, ", \"%s\": %s%s%s%s", key, quote, text, column->utc ? "Z" : "", quote);
}

static void put_column(ki_buffer *out, const kingest_column *column, ki_document document) {
    put_text(out, "\n        {\"name\": ", column->name);
    put_text(out, ", \"type\": ", column->type);
    if (document == KI_SCHEMA_JSON) {
        put_text(out, ", \"inferred\": ", column->set ? NULL : column->type);
        ki_buffer_text(out, column->undecided ? ", \"undecided\": true" : "");
    } else {
        ki_buffer_printf(out, "%s, \"nulls\": %" PRIu64, column->utc ? ", \"utc\": true" : "",
                         column->nulls);
        put_bound(out, "min", column, column->min);
        put_bound(out, "max", column, column->max);
    }
    for (size_t i = 0; i < column->examples.count; i++)
        put_text(out, i ? ", " : ", \"examples\": [", column->examples.items[i]);
    ki_buffer_text(out, column->examples.count ? "]}" : "}");
}

static void put_counts(ki_buffer *out, const kingest_table *table) {
    const struct {
        const char *key;
        uint64_t value;
    } counts[] = {
        {"rows_read", table->rows_read},
        {"rows_written", table->rows_written},
        {"rows_filtered", table->rows_filtered},
        {"rows_rejected", table->rows_rejected},
        {"bytes", table->bytes},
        {"parts", table->parts},
    };
    for (size_t i = 0; i < KI_COUNT(counts); i++)
        ki_buffer_printf(out, ",\n      \"%s\": %" PRIu64, counts[i].key, counts[i].value);
    ki_buffer_text(out, ",\n      \"shards\": [");
    for (size_t i = 0; i < table->shard_count; i++) {
        const kingest_shard *shard = &table->shards[i];
        put_text(out, i ? ",\n        {\"file\": " : "\n        {\"file\": ", shard->path);
        ki_buffer_printf(out, ", \"first_row\": %" PRIu64 ", \"rows\": %" PRIu64 "}",
                         shard->first_row, shard->rows);
    }
    ki_buffer_text(out, "\n      ]");
    put_texts(out, "      ", "notes", table->notes);
}

static void put_table(ki_buffer *out, const kingest_table *table, ki_document document) {
    put_text(out, "\n    {\n      \"name\": ", table->name);
    if (document == KI_SCHEMA_JSON)
        put_text(out, ",\n      \"file\": ", table->shards[0].path);
    else
        put_counts(out, table);
    ki_buffer_text(out, ",\n      \"columns\": [");
    for (size_t i = 0; i < table->column_count; i++) {
        ki_buffer_text(out, i ? "," : "");
        put_column(out, &table->columns[i], document);
    }
    ki_buffer_text(out, "\n      ]\n    }");
}

static bool still_stands(const cJSON *table, const ki_map *replaced, const char *folder,
                         ki_buffer *out) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(table, "name"));
    if (!name || ki_map_get(replaced, name))
        return false;
    char *path = ki_format("%s/%s", folder, name);
    out->failed |= !path;
    bool stands = path && access(path, F_OK) == 0;
    free(path);
    return stands;
}

/* Copies their text, which keeps every digit. Returns how many. */
static size_t put_earlier_tables(ki_buffer *out, const kingest_report *report, ki_earlier earlier) {
    const char *at = earlier.text ? strstr(earlier.text, "\"tables\"") : NULL, *end = NULL;
    at = at ? strchr(at, '[') : NULL;
    if (!at)
        return 0;
    ki_map replaced = {0};
    for (size_t i = 0; i < report->table_count; i++) {
        size_t *slot = ki_map_at(&replaced, report->tables[i].name);
        out->failed |= !slot;
        if (slot)
            *slot = 1;
    }
    size_t count = 0;
    for (const char *limit = at + strlen(at); *at == '[' || *at == ',';
         at = end + strspn(end, " \t\r\n")) {
        at += 1 + strspn(at + 1, " \t\r\n");
        cJSON *table = cJSON_ParseWithLengthOpts(at, (size_t)(limit - at), &end, false);
        if (!table)
            break;
        if (still_stands(table, &replaced, earlier.folder, out))
            ki_buffer_printf(out, "%s\n    %.*s", count++ ? "," : "", (int)(end - at), at);
        cJSON_Delete(table);
    }
    ki_map_free(&replaced);
    return count;
}

static void put_members(ki_buffer *out, const kingest_report *report) {
    for (size_t i = 0; i < report->member_count; i++) {
        const kingest_member *member = &report->members[i];
        put_text(out, i ? ",\n    {\"name\": " : "\n    {\"name\": ", member->path);
        if (member->size == KINGEST_UNKNOWN_SIZE)
            put_text(out, ", \"size\": ", NULL);
        else
            ki_buffer_printf(out, ", \"size\": %" PRIu64, member->size);
        put_text(out, ", \"table\": ", member->table);
        ki_buffer_text(out, member->copied ? ", \"copied\": true}" : "}");
    }
}

void ki_append_json(ki_buffer *out, const kingest_report *report, ki_document document,
                    ki_earlier earlier) {
    ki_buffer_printf(
        out, "{\n  \"format_version\": %d,\n  \"kingest_version\": \"%s\",\n  \"%s\": [",
        KI_FORMAT_VERSION, kingest_version(), document == KI_MEMBERS_JSON ? "members" : "tables");
    if (document == KI_MEMBERS_JSON) {
        put_members(out, report);
    } else {
        size_t count = put_earlier_tables(out, report, earlier);
        for (size_t i = 0; i < report->table_count; i++) {
            ki_buffer_text(out, count++ ? "," : "");
            put_table(out, &report->tables[i], document);
        }
    }
    ki_buffer_text(out, "\n  ]");
    if (document != KI_SCHEMA_JSON) {
        put_texts(out, "  ", "notes", report->notes);
        put_texts(out, "  ", "failures", report->failures);
    }
    ki_buffer_text(out, "\n}\n");
}

bool ki_json_is_ours(const char *text) {
    cJSON *root = cJSON_Parse(text);
    bool ours =
        cJSON_HasObjectItem(root, "kingest_version") &&
        cJSON_GetNumberValue(cJSON_GetObjectItem(root, "format_version")) == KI_FORMAT_VERSION;
    cJSON_Delete(root);
    return ours;
}
