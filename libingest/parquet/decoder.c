#include "parquet/decoder.h"

#include "base/crc.h"
#include "parquet/delta.h"
#include "parquet/rle.h"

/* Damage sets `in.failed`; a false result means that memory ran out. */
typedef struct {
    ki_decoder *decoder;
    const ki_chunk *chunk;
    ki_arena *arena;
    ki_bytes in; /* the body of the page in hand */
    size_t entry_count;
} job;

static bool read_dictionary(job *j, size_t count) {
    ki_type type = j->chunk->type;
    void *entries = ki_buffer_reserve(&j->decoder->entries, count * sizeof(ki_span));
    if (!entries)
        return false;
    j->entry_count = count;
    if (!ki_type_is_text(type)) {
        const uint8_t *plain = ki_bytes_take(&j->in, count * ki_plain_width(type));
        if (plain)
            ki_plain_decode(type, plain, count, entries);
        return true;
    }
    for (size_t i = 0; i < count && !j->in.failed; i++) {
        const uint8_t *length = ki_bytes_take(&j->in, 4);
        size_t size = length ? (uint32_t)ki_load64(length) : 0;
        ((ki_span *)entries)[i] = (ki_span){(const char *)ki_bytes_take(&j->in, size), size};
    }
    return true;
}

static bool read_levels(job *j, uint32_t *levels, ki_vector *vector) {
    ki_bytes_take(&j->in, 4); /* their length, which decoding them finds too */
    ki_rle_decode(&j->in, 1, vector->rows, levels);
    if (j->in.failed)
        return true;
    size_t count = 0;
    for (size_t row = 0; row < vector->rows; row++)
        count += levels[row];
    vector->count = (uint32_t)count;
    ki_bit_writer writer = {.to = (uint8_t *)j->decoder->values.data};
    for (size_t row = 0; count < vector->rows && row < vector->rows; row++)
        ki_put_bits(&writer, levels[row], 1);
    return ki_vector_set_valid(vector, (const uint8_t *)j->decoder->values.data, j->arena);
}

static void read_indices(job *j, uint32_t *indices, size_t count) {
    const uint8_t *width = ki_bytes_take(&j->in, 1);
    j->in.failed |= width && *width > 32;
    if (width)
        ki_rle_decode(&j->in, *width, count, indices);
    uint32_t greatest = 0;
    for (size_t i = 0; i < count && !j->in.failed; i++)
        greatest = KI_MAX(greatest, indices[i]);
    j->in.failed |= greatest >= j->entry_count;
}

static bool read_texts(job *j, const uint32_t *indices, ki_value *lengths, ki_vector *vector) {
    const ki_span *entries = (const ki_span *)j->decoder->entries.data;
    if (!indices)
        ki_delta_decode(&j->in, vector->count, true, lengths);
    size_t size = 0;
    for (size_t i = 0; i < vector->count && !j->in.failed; i++) {
        lengths[i].bits = indices ? entries[indices[i]].size : (uint32_t)lengths[i].bits;
        size += lengths[i].bits;
    }
    j->in.failed |= size > UINT32_MAX;
    const uint8_t *joined = ki_bytes_take(&j->in, indices ? 0 : size);
    uint32_t *offsets;
    char *text;
    if (!joined || !ki_vector_make_text(vector, size, &offsets, &text, j->arena))
        return !joined;
    for (size_t i = 0; i < vector->count; i++) {
        const void *from = indices ? (const void *)entries[indices[i]].data : joined + offsets[i];
        memcpy(text + offsets[i], from, lengths[i].bits);
        offsets[i + 1] = offsets[i] + (uint32_t)lengths[i].bits;
    }
    return true;
}

static bool read_numbers(job *j, const uint32_t *indices, ki_value *values, ki_vector *vector) {
    size_t count = vector->count;
    ki_type type = vector->type;
    if (indices) {
        for (size_t i = 0; i < count; i++)
            values[i] = ((const ki_value *)j->decoder->entries.data)[indices[i]];
    } else if (j->chunk->encoding == KI_DELTA) {
        ki_delta_decode(&j->in, count, ki_plain_width(type) == 4, values);
    } else if (type == KI_BOOL) {
        const uint8_t *bits = ki_bytes_take(&j->in, (count + 7) / 8);
        for (size_t i = 0; bits && i < count; i++)
            values[i].bits = ki_get_bits(bits, i, 1);
    } else {
        const uint8_t *plain = ki_bytes_take(&j->in, count * ki_plain_width(type));
        if (plain)
            ki_plain_decode(type, plain, count, values);
    }
    return j->in.failed || ki_vector_set_values(vector, values, j->arena);
}

static bool read_data(job *j, size_t rows) {
    ki_decoder *decoder = j->decoder;
    ki_vector vector = {.rows = (uint32_t)rows, .type = j->chunk->type};
    uint32_t *numbers = (uint32_t *)ki_buffer_reserve(&decoder->numbers, rows * sizeof *numbers);
    ki_value *values = (ki_value *)ki_buffer_reserve(&decoder->values, rows * sizeof *values);
    if (!numbers || !values || !read_levels(j, numbers, &vector))
        return false;
    uint32_t *indices = j->chunk->encoding == KI_RLE_DICTIONARY ? numbers : NULL;
    if (indices && vector.count)
        read_indices(j, indices, vector.count);
    if (vector.count && !j->in.failed &&
        !(ki_type_is_text(vector.type) ? read_texts : read_numbers)(j, indices, values, &vector))
        return false;
    ki_buffer_append(&decoder->vectors, &vector, sizeof vector);
    return !decoder->vectors.failed;
}

static bool read_page(job *j, ki_bytes *pages, size_t *rows_left) {
    int64_t header[KI_THRIFT_FIELDS][KI_THRIFT_FIELDS] = {0};
    ki_thrift_read_header(pages, header);
    bool dictionary = header[1][0] == KI_DICTIONARY_PAGE;
    size_t size = (size_t)header[2][0], stored_size = (size_t)header[3][0];
    size_t values = (size_t)header[dictionary ? 7 : 5][1];
    const uint8_t *stored = ki_bytes_take(pages, stored_size);
    pages->failed |= !stored || ki_crc32(0, stored, stored_size) != (uint32_t)header[4][0] ||
                     size > j->chunk->uncompressed_size || values > *rows_left;
    if (pages->failed)
        return true;
    ki_decoder *decoder = j->decoder;
    uint8_t *body =
        (uint8_t *)ki_buffer_reserve(dictionary ? &decoder->dictionary_body : &decoder->body, size);
    if (!body)
        return false;
    j->in = (ki_bytes){body, body + size,
                       ZSTD_decompressDCtx(decoder->zstd, body, size, stored, stored_size) != size};
    *rows_left -= dictionary ? 0 : values;
    bool enough_memory = dictionary ? read_dictionary(j, values) : read_data(j, values);
    pages->failed = j->in.failed;
    return enough_memory;
}

kingest_status ki_decode_chunk(ki_decoder *decoder, const ki_chunk *chunk, const char *bytes,
                               ki_arena *arena, ki_vector **vectors, size_t *vector_count,
                               kingest_error *err) {
    job j = {.decoder = decoder, .chunk = chunk, .arena = arena};
    ki_bytes pages = {(const uint8_t *)bytes, (const uint8_t *)bytes + chunk->size, false};
    size_t rows_left = chunk->rows;
    decoder->vectors.size = 0;
    if (!decoder->zstd)
        decoder->zstd = ZSTD_createDCtx();
    while (pages.at < pages.end && !pages.failed)
        if (!decoder->zstd || !read_page(&j, &pages, &rows_left))
            return ki_out_of_memory(err);
    if (pages.failed || rows_left)
        return ki_fail(err, KINGEST_EDISK, "a Parquet page changed on disk after it was written");
    *vectors = (ki_vector *)decoder->vectors.data;
    *vector_count = decoder->vectors.size / sizeof **vectors;
    return KINGEST_OK;
}

void ki_decoder_free(ki_decoder *decoder) {
    ZSTD_freeDCtx(decoder->zstd);
    ki_buffer *buffers[] = {&decoder->body,    &decoder->dictionary_body, &decoder->entries,
                            &decoder->numbers, &decoder->values,          &decoder->vectors};
    for (size_t i = 0; i < KI_COUNT(buffers); i++)
        ki_buffer_free(buffers[i]);
}
