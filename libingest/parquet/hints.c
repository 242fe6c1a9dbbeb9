#include "parquet/hints.h"

#include "base/base64.h"

const char *ki_pandas_dtype(ki_type type, bool has_nulls) {
    static const char *const nullable[KI_TYPE_COUNT] = {
        [KI_BOOL] = "boolean", [KI_INT8] = "Int8",   [KI_INT16] = "Int16",
        [KI_INT32] = "Int32",  [KI_INT64] = "Int64",
    };
    return has_nulls && nullable[type] ? nullable[type] : ki_type_name(type);
}

static bool needs_hint(const ki_field *field) {
    return field->type == KI_CATEGORY ||
           (field->has_nulls && (field->type == KI_BOOL || ki_type_is_integer(field->type)));
}

void ki_pandas_hint(const ki_field *fields, size_t count, ki_buffer *out) {
    const char *before = "{\"index_columns\":[],\"column_indexes\":[],\"columns\":[";
    for (const ki_field *field = fields; field < fields + count; field++) {
        if (!needs_hint(field))
            continue;
        bool category = field->type == KI_CATEGORY;
        ki_buffer_printf(out, "%s{\"name\":", before);
        ki_append_quoted(out, ki_span_of(field->name));
        ki_buffer_text(out, ",\"field_name\":");
        ki_append_quoted(out, ki_span_of(field->name));
        ki_buffer_printf(out, ",\"pandas_type\":\"%s\",\"numpy_type\":\"%s\",\"metadata\":%s}",
                         category ? "categorical" : ki_type_name(field->type),
                         category ? "int32" : ki_pandas_dtype(field->type, true),
                         category ? "{\"ordered\":false}" : "null");
        before = ",";
    }
    if (out->size)
        ki_buffer_text(out, "],\"creator\":{\"library\":\"kingest\",\"version\":\"" KINGEST_VERSION
                            "\"},\"pandas_version\":\"2.0.0\"}");
}

/* A FlatBuffer, written from the root down: each object fills in the slot that points to it. */

static void align(ki_buffer *out) {
    while (out->size % 4 && !out->failed)
        ki_buffer_byte(out, 0);
}

static void point_here(ki_buffer *out, size_t slot) {
    if (!out->failed)
        memcpy(out->data + slot, &(uint32_t){(uint32_t)(out->size - slot)}, 4);
}

enum { ABSENT = -1, POINTER = 0 };

/* Every field takes four bytes. Returns the slot of the first. */
static size_t put_table(ki_buffer *out, size_t slot, const int *fields, size_t count) {
    size_t vtable = out->size;
    ki_buffer_append(out, (uint16_t[]){(uint16_t)(4 + 2 * count), (uint16_t)(4 + 4 * count)}, 4);
    for (size_t i = 0; i < count; i++)
        ki_buffer_append(out, &(uint16_t){fields[i] == ABSENT ? 0 : (uint16_t)(4 + 4 * i)}, 2);
    align(out);
    point_here(out, slot);
    ki_buffer_add32(out, (uint32_t)(out->size - vtable));
    ki_buffer_append(out, fields, 4 * count);
    return out->size - 4 * count;
}

#define TABLE(out, slot, ...)                                                                      \
    put_table(out, slot, (const int[]){__VA_ARGS__}, KI_COUNT(((const int[]){__VA_ARGS__})))
#define SLOT(table, index) ((table) + (size_t)4 * (index))

static void put_string(ki_buffer *out, size_t slot, const char *text) {
    point_here(out, slot);
    ki_buffer_add32(out, (uint32_t)strlen(text));
    ki_buffer_append(out, text, strlen(text) + 1);
    align(out);
}

static size_t put_vector(ki_buffer *out, size_t slot, size_t count) {
    point_here(out, slot);
    for (size_t i = 0; i <= count; i++)
        ki_buffer_add32(out, (uint32_t)count);
    return out->size - 4 * count;
}

static void put_arrow_field(ki_buffer *out, size_t slot, const ki_field *field) {
    enum { INT = 2, FLOATING_POINT = 3, UTF8 = 5, BOOL = 6, DATE = 8, TIMESTAMP = 10 };
    /* The kind of type, and its first field: the width, precision or unit. */
    static const int types[KI_TYPE_COUNT][2] = {
        [KI_STRING] = {UTF8, ABSENT},
        [KI_CATEGORY] = {UTF8, ABSENT},
        [KI_BOOL] = {BOOL, ABSENT},
        [KI_INT8] = {INT, 8},
        [KI_INT16] = {INT, 16},
        [KI_INT32] = {INT, 32},
        [KI_INT64] = {INT, 64},
        [KI_FLOAT32] = {FLOATING_POINT, 1},
        [KI_FLOAT64] = {FLOATING_POINT, 2},
        [KI_DATE] = {DATE, 0},
        [KI_TIMESTAMP] = {TIMESTAMP, 2},
    };
    const int *type = types[field->type];
    bool category = field->type == KI_CATEGORY;
    /* name, nullable, kind of type, type, dictionary, children */
    size_t table =
        TABLE(out, slot, POINTER, true, type[0], POINTER, category ? POINTER : ABSENT, POINTER);
    put_string(out, SLOT(table, 0), field->name);
    int signed_or_zone = type[0] == INT ? true : field->utc ? POINTER : ABSENT;
    size_t detail = TABLE(out, SLOT(table, 3), type[1], signed_or_zone);
    if (field->utc)
        put_string(out, SLOT(detail, 1), "UTC");
    if (category) {
        /* Its id is an int64, and may be left at 0 because no dictionary batch follows. */
        size_t dictionary = TABLE(out, SLOT(table, 4), ABSENT, POINTER);
        TABLE(out, SLOT(dictionary, 1), 32, true);
    }
    put_vector(out, SLOT(table, 5), 0);
}

void ki_arrow_hint(const ki_field *fields, size_t count, const char *pandas_hint, ki_buffer *out) {
    enum { VERSION_5 = 4, SCHEMA_MESSAGE = 1, PREFIX = 8 };
    bool needed = false;
    for (size_t i = 0; i < count; i++)
        needed |= fields[i].type == KI_CATEGORY;
    if (!needed)
        return;
    ki_buffer flat = {0};
    ki_buffer_append(&flat, (uint32_t[]){UINT32_MAX, 0, 0}, PREFIX + 4);
    size_t message = TABLE(&flat, PREFIX, VERSION_5, SCHEMA_MESSAGE, POINTER);
    size_t schema = TABLE(&flat, SLOT(message, 2), ABSENT, POINTER, POINTER);
    size_t slots = put_vector(&flat, SLOT(schema, 1), count);
    for (size_t i = 0; i < count; i++)
        put_arrow_field(&flat, SLOT(slots, i), &fields[i]);
    size_t pair = TABLE(&flat, put_vector(&flat, SLOT(schema, 2), 1), POINTER, POINTER);
    put_string(&flat, SLOT(pair, 0), "pandas");
    put_string(&flat, SLOT(pair, 1), pandas_hint);
    if (flat.size % 8)
        ki_buffer_add32(&flat, 0);
    char *text = ki_buffer_reserve(out, KI_BASE64_SIZE(flat.size));
    if (text && !flat.failed) {
        memcpy(flat.data + 4, &(uint32_t){(uint32_t)(flat.size - PREFIX)}, 4);
        ki_base64(flat.data, flat.size, text);
        out->size += KI_BASE64_SIZE(flat.size);
    }
    out->failed |= flat.failed;
    ki_buffer_free(&flat);
}
