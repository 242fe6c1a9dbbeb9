#include "parquet/decoder.h"

enum { VECTOR_ROWS = 8192 }; /* few enough to stay in the cache */

/* These three return false when memory runs out. */

static bool keep_places(const ki_slice *slice, uint8_t *bits, ki_vector *vector, ki_arena *arena) {
    if (!slice->places)
        return true;
    memset(bits, 0, (vector->rows + 7) / 8);
    for (size_t i = 0; i < slice->count; i++)
        bits[slice->places[i] / 8] |= (uint8_t)(1 << slice->places[i] % 8);
    return ki_vector_set_valid(vector, bits, arena);
}

static bool keep_texts(const ki_slice *slice, ki_vector *vector, ki_arena *arena) {
    const ki_span *texts = slice->items.texts;
    size_t size = 0;
    for (size_t i = 0; i < slice->count; i++)
        size += texts[ki_slice_item(slice, i)].size;
    uint32_t *offsets;
    char *joined;
    if (size > UINT32_MAX || !ki_vector_make_text(vector, size, &offsets, &joined, arena))
        return false;
    size = 0;
    for (size_t i = 0; i < slice->count; i++) {
        ki_span text = texts[ki_slice_item(slice, i)];
        if (slice->indices)
            ki_copy_text(joined + size, text);
        offsets[i + 1] = (uint32_t)(size += text.size);
    }
    if (!slice->indices) /* they lie one after the other */
        memcpy(joined, texts->data, size);
    return true;
}

static bool keep_values(const ki_slice *slice, ki_value *room, ki_vector *vector, ki_arena *arena) {
    for (size_t i = 0; slice->indices && i < slice->count; i++)
        room[i] = slice->items.values[slice->indices[i]];
    return ki_vector_set_values(vector, slice->indices ? room : slice->items.values, arena);
}

static kingest_status add_vector(ki_decoder *decoder, ki_type type, ki_arena *arena,
                                 kingest_error *err) {
    ki_vector vector = {.rows = (uint32_t)KI_MIN(decoder->cursor.page_rows, VECTOR_ROWS),
                        .type = type};
    ki_slice slice;
    KI_TRY(ki_chunk_read(&decoder->cursor, vector.rows, &slice, err));
    vector.count = (uint32_t)slice.count;
    void *room = ki_buffer_reserve(&decoder->scratch, vector.rows * sizeof(ki_value));
    bool kept = room && keep_places(&slice, room, &vector, arena);
    if (kept && vector.count)
        kept = ki_type_is_text(type) ? keep_texts(&slice, &vector, arena)
                                     : keep_values(&slice, room, &vector, arena);
    ki_buffer_append(&decoder->vectors, &vector, sizeof vector);
    return kept ? ki_buffer_check(&decoder->vectors, err) : ki_out_of_memory(err);
}

static kingest_status add_vectors(ki_decoder *decoder, const ki_chunk *chunk, const char *bytes,
                                  ki_arena *arena, kingest_error *err) {
    ki_chunk_cursor *cursor = &decoder->cursor;
    KI_TRY(ki_chunk_start(cursor, &decoder->unpacker, chunk, (ki_chunk_home){.bytes = bytes}, err));
    while (cursor->page_rows || cursor->rows_to_come) {
        KI_TRY(ki_chunk_turn_page(cursor, err));
        KI_TRY(add_vector(decoder, chunk->type, arena, err));
    }
    return KINGEST_OK;
}

kingest_status ki_decode_chunk(ki_decoder *decoder, const ki_chunk *chunk, const char *bytes,
                               ki_arena *arena, ki_vector **vectors, size_t *vector_count,
                               kingest_error *err) {
    decoder->vectors.size = 0;
    kingest_status status = add_vectors(decoder, chunk, bytes, arena, err);
    if (status == KINGEST_EDATA)
        return ki_fail_changed(err, "a Parquet page");
    *vectors = (ki_vector *)decoder->vectors.data;
    *vector_count = decoder->vectors.size / sizeof **vectors;
    return status;
}

void ki_decoder_free(ki_decoder *decoder) {
    ki_unpacker_free(&decoder->unpacker);
    ki_chunk_cursor_free(&decoder->cursor);
    ki_buffer_free(&decoder->scratch);
    ki_buffer_free(&decoder->vectors);
}
