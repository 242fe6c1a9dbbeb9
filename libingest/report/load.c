/* From report.json back to the model. */
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"
#include "report/json.h"
#include "report/model.h"
#include "report/stored.h"

typedef struct {
    kingest_report *report;
    const char *path;
    kingest_table *table; /* whose columns are coming, or NULL */
    ki_type type;         /* of the column in hand */
    kingest_error *err;
} loader;

static uint64_t count_of(const cJSON *item) {
    const char *text = ki_stored_text(item);
    return text ? strtoull(text, NULL, 10) : KINGEST_UNKNOWN_SIZE;
}

static kingest_status load_text(loader *l, const cJSON *item, bool required, const char **out) {
    const char *text = ki_stored_text(item);
    if (!text)
        return required ? ki_fail_foreign(l->err, l->path) : KINGEST_OK;
    *out = strdup(text);
    return *out ? KINGEST_OK : ki_out_of_memory(l->err);
}

/* What is written back without quotes must have come without them. */
static kingest_status load_value(loader *l, const cJSON *item, bool required, const char **out) {
    const char *text = cJSON_GetStringValue(item);
    if (text && *text != KI_BARE && ki_json_is_bare(l->type, text))
        return ki_fail_foreign(l->err, l->path);
    return load_text(l, item, required, out);
}

static kingest_status load_texts(loader *l, const cJSON *list, bool values, kingest_strings *out) {
    const cJSON *item;
    cJSON_ArrayForEach(item, list) {
        const char **text = KI_ADD(out->items, out->count);
        if (!text)
            return ki_out_of_memory(l->err);
        KI_TRY(values ? load_value(l, item, false, text) : load_text(l, item, true, text));
    }
    return KINGEST_OK;
}

static kingest_status load_frequencies(loader *l, const cJSON *both, kingest_frequencies *out) {
    const cJSON *values = cJSON_GetObjectItemCaseSensitive(both, "values"), *value;
    const cJSON *count = cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(both, "counts"), 0);
    cJSON_ArrayForEach(value, values) {
        if (!count)
            return ki_fail_foreign(l->err, l->path);
        kingest_frequency *frequency = KI_ADD(out->items, out->count);
        KI_TRY(frequency ? load_value(l, value, true, &frequency->value)
                         : ki_out_of_memory(l->err));
        frequency->count = count_of(count);
        count = count->next;
    }
    return KINGEST_OK;
}

static kingest_status load_type(loader *l, const cJSON *item, const char **out) {
    const char *name = ki_stored_text(item);
    if (!name || !ki_type_parse(ki_span_of(name), &l->type))
        return ki_fail_foreign(l->err, l->path);
    *out = ki_type_name(l->type);
    return KINGEST_OK;
}

static kingest_status load_record(loader *l, const ki_report_record *record, const cJSON *object,
                                  char *data);

static kingest_status add_record(loader *l, const ki_report_record *record, const cJSON *object,
                                 void *array, size_t *count) {
    char *data = ki_array_add(array, count, record->size);
    return data ? load_record(l, record, object, data) : ki_out_of_memory(l->err);
}

static kingest_status load_field(loader *l, const ki_report_field *field, const cJSON *item,
                                 char *data) {
    void *place = data + field->offset;
    const cJSON *element;
    switch (field->holds) {
    case KI_HOLDS_TEXT:
        return load_text(l, item, field->always, place);
    case KI_HOLDS_VALUE:
        return load_value(l, item, false, place);
    case KI_HOLDS_TYPE:
        return load_type(l, item, place);
    case KI_HOLDS_TEXTS:
    case KI_HOLDS_VALUES:
        return load_texts(l, item, field->holds == KI_HOLDS_VALUES, place);
    case KI_HOLDS_FREQUENCIES:
        return load_frequencies(l, item, place);
    case KI_HOLDS_COUNT:
        *(uint64_t *)place = count_of(item);
        break;
    case KI_HOLDS_REAL:
        *(double *)place = ki_report_real(ki_stored_text(item));
        break;
    case KI_HOLDS_FLAG:
        *(bool *)place = item && (!ki_stored_text(item) || *ki_stored_text(item) == 't');
        break;
    case KI_HOLDS_RECORDS:
        cJSON_ArrayForEach(element, item) {
            if (!cJSON_IsNull(element)) /* where a piece was */
                KI_TRY(add_record(l, field->records, element, place,
                                  (size_t *)(data + field->count_offset)));
        }
    }
    return KINGEST_OK;
}

static kingest_status load_record(loader *l, const ki_report_record *record, const cJSON *object,
                                  char *data) {
    for (const ki_report_field *field = record->fields; field->key; field++)
        KI_TRY(load_field(l, field, cJSON_GetObjectItemCaseSensitive(object, field->key), data));
    return KINGEST_OK;
}

static kingest_status load_piece(void *user, ki_stored_level level, const cJSON *object,
                                 ki_span text, kingest_error *err) {
    (void)text;
    loader *l = user;
    kingest_report *report = l->report;
    if (!l->table && !(l->table = KI_ADD(report->tables, report->table_count)))
        return ki_out_of_memory(err);
    kingest_table *table = l->table;
    if (level == KI_STORED_COLUMN)
        return add_record(l, &ki_record_of_column, object, &table->columns, &table->column_count);
    l->table = NULL;
    return load_record(l, &ki_record_of_table, object, (char *)table);
}

static kingest_status load(loader *l, const char *folder) {
    if (!l->report || !l->path || !(l->report->out = strdup(folder)))
        return ki_out_of_memory(l->err);
    if (access(l->path, F_OK) != 0)
        return ki_fail(l->err, KINGEST_EUSAGE,
                       "%s has no " KI_REPORT_FILE ". Name the folder that kingest ingest wrote",
                       folder);
    ki_buffer text = {0};
    cJSON *rest;
    kingest_status status = ki_stored_read(l->path, &text, load_piece, l, &rest, l->err);
    if (status == KINGEST_OK)
        status = l->table || ki_utf8_valid_length(text.data, text.size) < text.size
                     ? ki_fail_foreign(l->err, l->path)
                     : load_record(l, &ki_record_of_report, rest, (char *)l->report);
    cJSON_Delete(rest);
    ki_buffer_free(&text);
    return status;
}

kingest_status kingest_report_load(const char *folder, kingest_report **report,
                                   kingest_error *err) {
    char *path = ki_format("%s/" KI_REPORT_FILE, folder);
    loader l = {calloc(1, sizeof **report), path, .err = err};
    kingest_status status = load(&l, folder);
    free(path);
    if (status != KINGEST_OK)
        kingest_report_free(l.report);
    *report = status == KINGEST_OK ? l.report : NULL;
    return status;
}
