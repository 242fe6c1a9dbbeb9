#include "parquet/footer.h"

#include "base/crc.h"
#include "parquet/hints.h"
#include "parquet/thrift.h"

enum { BOOLEAN, INT32, INT64, FLOAT = 4, DOUBLE, BYTE_ARRAY };
enum { OPTIONAL = 1, ZSTD = 6, NONE = -1 };
enum { LOGICAL_STRING = 1, LOGICAL_DATE = 6, LOGICAL_TIMESTAMP = 8, LOGICAL_INTEGER = 10 };

const ki_parquet_type ki_parquet_types[KI_TYPE_COUNT] = {
    [KI_STRING] = {BYTE_ARRAY, 0, LOGICAL_STRING},
    [KI_CATEGORY] = {BYTE_ARRAY, 0, LOGICAL_STRING},
    [KI_BOOL] = {BOOLEAN, NONE, NONE},
    [KI_INT8] = {INT32, 15, LOGICAL_INTEGER},
    [KI_INT16] = {INT32, 16, LOGICAL_INTEGER},
    [KI_INT32] = {INT32, NONE, NONE},
    [KI_INT64] = {INT64, NONE, NONE},
    [KI_FLOAT32] = {FLOAT, NONE, NONE},
    [KI_FLOAT64] = {DOUBLE, NONE, NONE},
    [KI_DATE] = {INT32, 6, LOGICAL_DATE},
    [KI_TIMESTAMP] = {INT64, 10, LOGICAL_TIMESTAMP},
};

static void empty_choice(ki_thrift *t, int field, int choice) {
    ki_thrift_begin(t, field);
    ki_thrift_begin(t, choice);
    ki_thrift_end(t);
    ki_thrift_end(t);
}

static void put_field(ki_thrift *t, const ki_field *field) {
    int logical = ki_parquet_types[field->type].logical;
    ki_thrift_begin(t, 0);
    ki_thrift_i32(t, 1, ki_parquet_types[field->type].physical);
    ki_thrift_i32(t, 3, OPTIONAL);
    ki_thrift_binary(t, 4, ki_span_of(field->name));
    if (logical != NONE) {
        ki_thrift_i32(t, 6, ki_parquet_types[field->type].converted);
        ki_thrift_begin(t, 10);
        ki_thrift_begin(t, logical);
        if (logical == LOGICAL_TIMESTAMP) {
            ki_thrift_bool(t, 1, field->utc);
            empty_choice(t, 2, 2); /* microseconds */
        } else if (logical == LOGICAL_INTEGER) {
            ki_thrift_i8(t, 1, field->type == KI_INT8 ? 8 : 16);
            ki_thrift_bool(t, 2, true); /* signed */
        }
        ki_thrift_end(t);
        ki_thrift_end(t);
    }
    ki_thrift_end(t);
}

static void put_bound(ki_thrift *t, int field, ki_type type, const ki_bound *bound, double zero) {
    if (ki_type_is_text(type)) {
        ki_thrift_binary(t, field, (ki_span){bound->text.data, bound->text.size});
        return;
    }
    ki_value value = bound->value;
    if (ki_type_is_float(type) && value.real == 0)
        value.real = zero;
    uint8_t plain[sizeof value];
    size_t size = (size_t)(ki_plain_encode(type, &value, 1, plain) - plain);
    ki_thrift_binary(t, field, (ki_span){(const char *)plain, type == KI_BOOL ? 1 : size});
}

static void put_statistics(ki_thrift *t, ki_type type, const ki_chunk *chunk) {
    ki_thrift_begin(t, 12);
    ki_thrift_i64(t, 3, chunk->nulls);
    if (chunk->bounded) {
        put_bound(t, 5, type, &chunk->max, 0.0);
        put_bound(t, 6, type, &chunk->min, -0.0);
    }
    if (ki_type_is_float(type))
        ki_thrift_i64(t, 9, 0); /* NaNs: the text NaN is null */
    ki_thrift_end(t);
}

static void put_chunk(ki_thrift *t, const ki_field *field, const ki_chunk *chunk) {
    bool dictionary = chunk->dictionary_size > 0;
    ki_thrift_begin(t, 0);
    ki_thrift_i64(t, 2, 0);
    ki_thrift_begin(t, 3);
    ki_thrift_i32(t, 1, ki_parquet_types[field->type].physical);
    ki_thrift_list(t, 2, KI_THRIFT_I32, 2 + (size_t)dictionary);
    if (dictionary)
        ki_thrift_i32(t, 0, KI_PLAIN);
    ki_thrift_i32(t, 0, KI_RLE);
    ki_thrift_i32(t, 0, chunk->encoding);
    ki_thrift_list(t, 3, KI_THRIFT_BINARY, 1);
    ki_thrift_binary(t, 0, ki_span_of(field->name));
    ki_thrift_i32(t, 4, ZSTD);
    ki_thrift_i64(t, 5, chunk->rows);
    ki_thrift_i64(t, 6, (int64_t)chunk->uncompressed_size);
    ki_thrift_i64(t, 7, (int64_t)chunk->size);
    ki_thrift_i64(t, 9, (int64_t)(chunk->offset + chunk->dictionary_size));
    if (dictionary)
        ki_thrift_i64(t, 11, (int64_t)chunk->offset);
    put_statistics(t, field->type, chunk);
    ki_thrift_end(t);
    ki_thrift_end(t);
}

void ki_footer_add_group(ki_footer *footer, const ki_chunk *chunks) {
    ki_thrift t = {.out = &footer->groups};
    uint64_t size = 0, uncompressed_size = 0;
    ki_thrift_list(&t, 1, KI_THRIFT_STRUCT, footer->field_count);
    for (size_t i = 0; i < footer->field_count; i++) {
        put_chunk(&t, &footer->fields[i], &chunks[i]);
        size += chunks[i].size;
        uncompressed_size += chunks[i].uncompressed_size;
    }
    ki_thrift_i64(&t, 2, (int64_t)uncompressed_size);
    ki_thrift_i64(&t, 3, chunks[0].rows);
    ki_thrift_i64(&t, 5, (int64_t)chunks[0].offset);
    ki_thrift_i64(&t, 6, (int64_t)size);
    ki_thrift_end(&t);
    footer->group_count++;
    footer->rows += chunks[0].rows;
}

static void put_hints(ki_thrift *t, const ki_footer *footer) {
    static const char *const keys[] = {"pandas", "ARROW:schema", "kingest"};
    ki_buffer pandas = {0}, arrow = {0};
    ki_pandas_hint(footer->fields, footer->field_count, &pandas);
    if (pandas.size)
        ki_arrow_hint(footer->fields, footer->field_count, ki_buffer_string(&pandas), &arrow);
    const ki_buffer *values[] = {&pandas, &arrow, &footer->own_hint};
    size_t count = 0;
    for (size_t i = 0; i < KI_COUNT(values); i++) {
        count += values[i]->size > 0;
        t->out->failed |= values[i]->failed;
    }
    if (count)
        ki_thrift_list(t, 5, KI_THRIFT_STRUCT, count);
    for (size_t i = 0; i < KI_COUNT(values); i++) {
        if (!values[i]->size)
            continue;
        ki_thrift_begin(t, 0);
        ki_thrift_binary(t, 1, ki_span_of(keys[i]));
        ki_thrift_binary(t, 2, (ki_span){values[i]->data, values[i]->size});
        ki_thrift_end(t);
    }
    ki_buffer_free(&pandas);
    ki_buffer_free(&arrow);
}

void ki_footer_finish(ki_footer *footer, ki_buffer *out) {
    ki_buffer_add32(out, 0);
    ki_buffer_add32(out, (uint32_t)footer->groups.size);
    size_t start = out->size;
    ki_thrift t = {.out = out};
    ki_thrift_i32(&t, 1, 1);
    ki_thrift_list(&t, 2, KI_THRIFT_STRUCT, footer->field_count + 1);
    ki_thrift_begin(&t, 0);
    ki_thrift_binary(&t, 4, ki_span_of("schema"));
    ki_thrift_i32(&t, 5, (int64_t)footer->field_count);
    ki_thrift_end(&t);
    for (size_t i = 0; i < footer->field_count; i++)
        put_field(&t, &footer->fields[i]);
    ki_thrift_i64(&t, 3, (int64_t)footer->rows);
    ki_thrift_list(&t, 4, KI_THRIFT_STRUCT, footer->group_count);
    ki_buffer_append(out, footer->groups.data, footer->groups.size);
    put_hints(&t, footer);
    ki_thrift_binary(&t, 6,
                     ki_span_of("kingest version " KINGEST_VERSION " (build " KINGEST_VERSION ")"));
    ki_thrift_list(&t, 7, KI_THRIFT_STRUCT, footer->field_count);
    for (size_t i = 0; i < footer->field_count; i++)
        empty_choice(&t, 0, 1); /* bounds are in the type's own order */
    ki_thrift_end(&t);
    if (!out->failed)
        memcpy(out->data + start - 8,
               &(uint32_t){ki_crc32(0, out->data + start - 4, out->size - start + 4)}, 4);
    ki_buffer_add32(out, (uint32_t)(out->size - start));
    ki_buffer_text(out, KI_PARQUET_MAGIC);
    out->failed |= footer->groups.failed;
    footer->own_hint.size = footer->groups.size = footer->group_count = footer->rows = 0;
}

void ki_footer_free(ki_footer *footer) {
    ki_buffer_free(&footer->groups);
    ki_buffer_free(&footer->own_hint);
}
