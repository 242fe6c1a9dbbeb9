#include "parquet/encoder.h"

#include <stdlib.h>

#include "parquet/delta.h"
#include "parquet/rle.h"

/* A page ends with the vector that takes it past either of these. */
#define PAGE_SIZE (512 * KI_KIB)
#define PAGE_ROWS (256 * KI_KIB)

typedef struct {
    ki_encoder *encoder;
    const ki_column *column;
    ki_arena *arena;
    ki_encoded_chunk *out;
    unsigned index_width;
    size_t values_done;
} job;

static uint8_t *room_in(ki_buffer *buffer, size_t size) {
    return (uint8_t *)ki_buffer_reserve(buffer, size);
}

static kingest_status add_page(job *j, const uint8_t *end, ki_page_body body, kingest_error *err) {
    const char *start = j->encoder->body.data;
    body.bytes = (ki_span){start, (size_t)((const char *)end - start)};
    return ki_page_add(&j->encoder->pages, &body, j->arena, j->out, err);
}

KI_INLINE int compare_text(ki_span a, ki_span b) {
    if (a.data[0] != b.data[0]) /* text is never empty */
        return (uint8_t)a.data[0] - (uint8_t)b.data[0];
    int order = memcmp(a.data, b.data, KI_MIN(a.size, b.size));
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

KI_INLINE void widen_bounds(ki_span *bounds, ki_span text) {
    if (!bounds[0].data || compare_text(text, bounds[0]) < 0)
        bounds[0] = text;
    if (!bounds[1].data || compare_text(text, bounds[1]) > 0)
        bounds[1] = text;
}

static void set_text_bounds(job *j) {
    ki_chunk *chunk = &j->out->chunk;
    const ki_dictionary *dictionary = &j->encoder->dictionary;
    ki_span bounds[2] = {0};
    if (chunk->encoding == KI_RLE_DICTIONARY)
        for (size_t i = 0; i < dictionary->count; i++)
            widen_bounds(bounds, ((const ki_span *)dictionary->entries.data)[i]);
    else
        for (size_t v = 0; v < j->column->vector_count; v++)
            for (size_t i = 0; i < j->column->vectors[v].count; i++)
                widen_bounds(bounds, ki_vector_text(&j->column->vectors[v], i));
    chunk->bounded = bounds[0].data && bounds[1].data && bounds[0].size <= KI_LONGEST_BOUND &&
                     bounds[1].size <= KI_LONGEST_BOUND;
    for (int i = 0; i < 2 && chunk->bounded; i++) {
        ki_bound *bound = i ? &chunk->max : &chunk->min;
        bound->text.size = (uint8_t)bounds[i].size;
        memcpy(bound->text.data, bounds[i].data, bounds[i].size);
    }
}

static ki_body_kind kind_of_text(size_t size, size_t count, size_t first_size) {
    return size == count * first_size && first_size <= 128 ? KI_BODY_CODES : KI_BODY_TEXT;
}

static kingest_status add_dictionary_page(job *j, const void *entries, size_t count,
                                          kingest_error *err) {
    bool text = ki_type_is_text(j->column->type);
    const ki_span *texts = entries;
    size_t size = count * sizeof(ki_value);
    for (size_t i = 0; text && i < count; i++)
        size += texts[i].size;
    uint8_t *to = room_in(&j->encoder->body, size);
    if (!to)
        return ki_out_of_memory(err);
    for (size_t i = 0; text && i < count; i++)
        to = mempcpy(mempcpy(to, &(uint32_t){(uint32_t)texts[i].size}, 4), texts[i].data,
                     texts[i].size);
    if (!text)
        to = ki_plain_encode(j->column->type, entries, count, to);
    ki_body_kind kind =
        text ? kind_of_text(size, count, sizeof(ki_value) + texts->size) : KI_BODY_NUMBERS;
    size_t doubles = j->column->type == KI_FLOAT64 ? count : 0;
    return add_page(
        j, to,
        (ki_page_body){.kind = kind, .dictionary = true, .doubles = doubles, .values = count}, err);
}

static const uint8_t *join_bitmaps(const ki_column *page, uint8_t *bits) {
    ki_bit_writer writer = {.to = bits};
    for (const ki_vector *v = page->vectors; v < page->vectors + page->vector_count; v++) {
        for (size_t row = 0; row < v->rows; row += 56) {
            unsigned count = (unsigned)KI_MIN(56, v->rows - row);
            uint64_t word = v->valid ? ki_load64(v->valid + row / 8) : 0 - (uint64_t)(v->count > 0);
            ki_put_bits(&writer, word & (((uint64_t)1 << count) - 1), count);
        }
    }
    return bits;
}

/* Without a bitmap, `all` is every row's level. */
static uint8_t *put_levels(const uint8_t *bitmap, bool all, size_t rows, uint8_t *out) {
    uint8_t *end = bitmap ? ki_rle_encode_bits(bitmap, rows, out + 4)
                          : ki_rle_encode_run(all, rows, 1, out + 4);
    memcpy(out, &(uint32_t){(uint32_t)(end - out - 4)}, 4);
    return end;
}

static uint8_t *put_texts(const ki_column *page, ki_value *lengths, uint8_t *to) {
    const ki_vector *end = page->vectors + page->vector_count;
    size_t count = 0;
    for (const ki_vector *v = page->vectors; v < end; v++)
        for (size_t i = 0; i < v->count; i++)
            lengths[count++].bits = ki_vector_text(v, i).size;
    to = ki_delta_encode(lengths, count, true, to);
    for (const ki_vector *v = page->vectors; v < end; v++)
        if (v->count)
            to = mempcpy(to, v->text, ki_vector_text_size(v));
    return to;
}

static uint8_t *put_values(job *j, const ki_column *page, ki_value *values, uint8_t *to) {
    ki_encoding encoding = j->out->chunk.encoding;
    if (encoding == KI_RLE_DICTIONARY) {
        const uint32_t *indices = (const uint32_t *)j->encoder->dictionary.indices.data;
        *to = (uint8_t)j->index_width;
        return ki_rle_encode(indices + j->values_done, page->count, j->index_width, to + 1);
    }
    if (encoding == KI_DELTA_LENGTH)
        return put_texts(page, values, to);
    bool floats = ki_type_is_float(page->type);
    ki_value *next = values;
    for (const ki_vector *v = page->vectors; v < page->vectors + page->vector_count; v++) {
        if (floats && v->count) /* stored at full width already */
            to = ki_plain_encode(page->type, v->values, v->count, to);
        else
            ki_vector_get_values(v, next);
        next += v->count;
    }
    if (floats || !j->column->count)
        return to;
    if (encoding == KI_DELTA)
        return ki_delta_encode(values, page->count, ki_plain_width(page->type) == 4, to);
    ki_bit_writer writer = {.to = to};
    for (size_t i = 0; i < page->count; i++)
        ki_put_bits(&writer, values[i].bits, 1);
    return writer.to + (writer.bits > 0);
}

/* Whether an index tells nothing about the next. Runs repeat an index, and cycles count up, more
 * often between neighbours than between distant rows. */
KI_VECTORIZED static bool look_random(const uint32_t *indices, size_t count) {
    const uint32_t *near = indices + count / 2, *far = indices;
    int pairs = (int)KI_MIN(1024, count / 2), repeats = 0, steps = 0;
    for (int i = 0; i < pairs; i++) {
        repeats += (near[i] == near[i - 1]) - (near[i] == far[i]);
        steps += (near[i] == near[i - 1] + 1) - (near[i] == far[i] + 1);
    }
    return abs(repeats) + abs(steps) < pairs / 10;
}

static ki_body_kind kind_of_page(const job *j, const ki_column *page, size_t text_size) {
    ki_encoding encoding = j->out->chunk.encoding;
    const uint32_t *indices = (const uint32_t *)j->encoder->dictionary.indices.data;
    if (encoding == KI_RLE_DICTIONARY && look_random(indices + j->values_done, page->count))
        return KI_BODY_RANDOM;
    if (encoding == KI_DELTA_LENGTH)
        return kind_of_text(text_size, page->count,
                            page->vectors->count ? ki_vector_text(page->vectors, 0).size : 0);
    return encoding == KI_PLAIN && ki_type_is_float(page->type) ? KI_BODY_NUMBERS : KI_BODY_PACKED;
}

static kingest_status add_data_page(job *j, const ki_column *page, size_t text_size,
                                    kingest_error *err) {
    ki_encoder *encoder = j->encoder;
    size_t size = ki_rle_bound(page->rows, 1) + ki_delta_bound(page->count) + text_size;
    uint8_t *to = room_in(&encoder->body, size), *valid = room_in(&encoder->valid, page->rows / 8);
    ki_value *values = (ki_value *)room_in(&encoder->values, page->count * sizeof *values);
    if (!to || !valid || !values)
        return ki_out_of_memory(err);
    bool mixed = page->count && page->count < page->rows;
    to = put_levels(mixed ? join_bitmaps(page, valid) : NULL, page->count > 0, page->rows, to);
    to = put_values(j, page, values, to);
    ki_body_kind kind = kind_of_page(j, page, text_size);
    j->values_done += page->count;
    size_t doubles = kind == KI_BODY_NUMBERS && page->type == KI_FLOAT64 ? page->count : 0;
    return add_page(j, to, (ki_page_body){.kind = kind, .doubles = doubles, .values = page->rows},
                    err);
}

static kingest_status add_data_pages(job *j, kingest_error *err) {
    const ki_column *column = j->column;
    ki_encoding encoding = j->out->chunk.encoding;
    size_t value_size = encoding == KI_PLAIN ? sizeof(ki_value) : 2, text_size = 0;
    ki_column page = {.vectors = column->vectors, .type = column->type};
    for (size_t v = 0; v < column->vector_count; v++) {
        page.vector_count++;
        page.rows += column->vectors[v].rows;
        page.count += column->vectors[v].count;
        text_size += encoding == KI_DELTA_LENGTH ? ki_vector_text_size(&column->vectors[v]) : 0;
        /* Some readers stumble over a page of no values among pages that have some. */
        bool full = page.count && j->values_done + page.count < column->count &&
                    (text_size + page.count * value_size >= PAGE_SIZE || page.rows >= PAGE_ROWS);
        if (full || v + 1 == column->vector_count) {
            KI_TRY(add_data_page(j, &page, text_size, err));
            page = (ki_column){.vectors = column->vectors + v + 1, .type = column->type};
            text_size = 0;
        }
    }
    return KINGEST_OK;
}

/* How many distinct values a dictionary may have and still pay. */
static size_t dictionary_limit(ki_type type, size_t count) {
    if (type == KI_CATEGORY) /* pyarrow reads no other text encoding as a categorical */
        return count;
    if (type == KI_STRING)
        return count * 2 / 3;
    return count / (ki_type_is_float(type) ? 3 : 8);
}

/* zstd's entropy coder sees bytes, so indices are smallest when they do not straddle them. */
static unsigned index_width(size_t entries) {
    unsigned width = ki_bit_width(entries - 1);
    return width <= 1    ? 1
           : width <= 2  ? 2
           : width <= 4  ? 4
           : width <= 8  ? 8
           : width <= 16 ? 16
                         : width;
}

/* `built` says that the encoder's dictionary holds the column. */
static kingest_status encode(ki_encoder *encoder, const ki_column *column, bool built,
                             ki_arena *arena, ki_encoded_chunk *out, kingest_error *err) {
    ki_type type = column->type;
    job j = {.encoder = encoder, .column = column, .arena = arena, .out = out};
    memset(out, 0, sizeof *out); /* padding too, which is staged */
    ki_chunk *chunk = &out->chunk;
    chunk->rows = (uint32_t)column->rows;
    chunk->nulls = (uint32_t)(column->rows - column->count);
    chunk->type = type;
    bool plain = !column->count || type == KI_BOOL;
    chunk->encoding = built                             ? KI_RLE_DICTIONARY
                      : plain || ki_type_is_float(type) ? KI_PLAIN
                      : ki_type_is_text(type)           ? KI_DELTA_LENGTH
                                                        : KI_DELTA;
    if (ki_type_is_text(type)) {
        set_text_bounds(&j);
        for (size_t v = 0; v < column->vector_count; v++)
            chunk->text_size += ki_vector_text_size(&column->vectors[v]);
    } else {
        chunk->bounded = column->count > 0;
        chunk->min.value = column->min;
        chunk->max.value = column->max;
    }
    if (built) {
        j.index_width = index_width(encoder->dictionary.count);
        KI_TRY(add_dictionary_page(&j, encoder->dictionary.entries.data, encoder->dictionary.count,
                                   err));
    }
    return add_data_pages(&j, err);
}

kingest_status ki_encoder_index(ki_encoder *encoder, const ki_column *column, ki_type type,
                                bool *built, kingest_error *err) {
    *built = false;
    /* A few small integers pack into less than a dictionary's page would add. */
    bool few = ki_type_is_integer(type) && column->count <= 256 &&
               column->max.bits - column->min.bits <= UINT8_MAX;
    if (!column->count || type == KI_BOOL || few)
        return KINGEST_OK;
    return ki_dictionary_build(&encoder->dictionary, column, dictionary_limit(type, column->count),
                               built, err);
}

kingest_status ki_encode_chunk(ki_encoder *encoder, const ki_column *column, ki_arena *arena,
                               ki_encoded_chunk *out, kingest_error *err) {
    bool built;
    KI_TRY(ki_encoder_index(encoder, column, column->type, &built, err));
    return encode(encoder, column, built, arena, out, err);
}

kingest_status ki_encode_indexed(ki_encoder *encoder, ki_column column, const ki_vector *entries,
                                 ki_arena *arena, ki_encoded_chunk *out, kingest_error *err) {
    void *room = encoder->dictionary.entries.data;
    column.type = entries->type;
    if (ki_type_is_text(column.type)) {
        for (size_t i = 0; i < entries->count; i++)
            ((ki_span *)room)[i] = ki_vector_text(entries, i);
    } else {
        ki_vector_get_values(entries, room);
        column.min = entries->min;
        column.max = entries->max;
    }
    return encode(encoder, &column, true, arena, out, err);
}

kingest_status ki_encode_constant(ki_encoder *encoder, const char *value, size_t rows,
                                  ki_arena *arena, ki_encoded_chunk *out, kingest_error *err) {
    ki_vector vector = {.rows = (uint32_t)rows, .type = KI_STRING};
    ki_column column = ki_column_of(&vector, 1, KI_STRING);
    if (!value)
        return ki_encode_chunk(encoder, &column, arena, out, err);
    job j = {.encoder = encoder, .column = &column, .arena = arena, .out = out};
    memset(out, 0, sizeof *out);
    out->chunk.rows = (uint32_t)rows;
    out->chunk.encoding = KI_RLE_DICTIONARY;
    ki_span entry = ki_span_of(value);
    out->chunk.text_size = rows * entry.size;
    KI_TRY(add_dictionary_page(&j, &entry, 1, err));
    uint8_t *to = room_in(&encoder->body, 64);
    if (!to)
        return ki_out_of_memory(err);
    to = put_levels(NULL, true, rows, to);
    *to = 1;
    to = ki_rle_encode_run(0, rows, 1, to + 1);
    return add_page(&j, to, (ki_page_body){.kind = KI_BODY_PACKED, .values = rows}, err);
}

void ki_encoder_free(ki_encoder *encoder) {
    ki_page_writer_free(&encoder->pages);
    ki_dictionary_free(&encoder->dictionary);
    ki_buffer_free(&encoder->body);
    ki_buffer_free(&encoder->values);
    ki_buffer_free(&encoder->valid);
}
