/* The encoder against the decoder. Other projects' readers judge the same pages end to end. */
#include "support/check.h"

#include <stdio.h>

#include "parquet/decoder.h"
#include "parquet/encoder.h"

enum { MOST_VECTORS = 6, MOST_ROWS = 3000 };

typedef struct {
    ki_pool pool;
    ki_arena arena;
    ki_encoder encoder;
    ki_decoder decoder;
} kit;

typedef struct {
    ki_type type;
    uint64_t distinct; /* a mask */
    size_t run;
    size_t nulls_in_16;
} recipe;

static ki_value random_value(const recipe *r, uint64_t *seed) {
    uint64_t key = random_next(seed) & r->distinct;
    int64_t spread = (int64_t)(r->run % 2 ? key : random_next(&key));
    if (ki_type_is_float(r->type))
        return (ki_value){.real = r->type == KI_FLOAT32 ? (float)spread / 8 : (double)spread / 3};
    return (ki_value){r->type == KI_BOOL             ? spread & 1
                      : ki_plain_width(r->type) == 4 ? (int32_t)spread
                                                     : spread};
}

static ki_vector random_vector(const recipe *r, uint64_t *seed, ki_arena *arena) {
    static ki_value values[MOST_ROWS];
    uint8_t valid[MOST_ROWS / 8 + 1] = {0};
    ki_vector vector = {.rows = 1 + (uint32_t)random_below(seed, MOST_ROWS), .type = r->type};
    ki_value value = random_value(r, seed);
    bool null = false;
    for (size_t row = 0; row < vector.rows; row++) {
        if (!random_below(seed, r->run)) {
            value = random_value(r, seed);
            null = random_below(seed, 16) < r->nulls_in_16;
        }
        valid[row / 8] |= (uint8_t)(!null << row % 8);
        values[vector.count] = value;
        vector.count += !null;
    }
    assert_true(ki_vector_set_valid(&vector, valid, arena));
    if (!ki_type_is_text(r->type)) {
        assert_true(ki_vector_set_values(&vector, values, arena));
        return vector;
    }
    uint32_t *offsets;
    char *text;
    assert_true(ki_vector_make_text(&vector, (size_t)vector.count * 64, &offsets, &text, arena));
    for (size_t i = 0; i < vector.count; i++)
        offsets[i + 1] = offsets[i] + (uint32_t)snprintf(text + offsets[i], 64, "%*lx",
                                                         (int)(values[i].bits % 40),
                                                         (unsigned long)values[i].bits);
    return vector;
}

static void flatten(const ki_vector *vectors, size_t count, ki_buffer *out) {
    static ki_value values[MOST_VECTORS * MOST_ROWS];
    for (const ki_vector *v = vectors; v < vectors + count; v++) {
        if (!ki_type_is_text(v->type))
            ki_vector_get_values(v, values);
        for (size_t row = 0, i = 0; row < v->rows; row++) {
            ki_buffer_byte(out, ki_vector_has_value(v, row));
            if (!ki_vector_has_value(v, row))
                continue;
            ki_span value = ki_type_is_text(v->type) ? ki_vector_text(v, i)
                                                     : (ki_span){(const char *)&values[i], 8};
            ki_buffer_append(out, value.data, value.size);
            i++;
        }
    }
}

static ki_chunk round_trip(kit *k, const recipe *r, uint64_t *seed) {
    kingest_error err;
    ki_vector vectors[MOST_VECTORS], *decoded;
    size_t count = 1 + random_below(seed, MOST_VECTORS), decoded_count;
    for (size_t i = 0; i < count; i++)
        vectors[i] = random_vector(r, seed, &k->arena);
    ki_column column = ki_column_of(vectors, count, r->type);
    ki_encoded_chunk encoded;
    assert_ok(ki_encode_chunk(&k->encoder, &column, &k->arena, &encoded, &err));
    ki_buffer stored = {0}, before = {0}, after = {0};
    char *bytes = ki_buffer_reserve(&stored, encoded.chunk.size);
    assert_non_null(bytes);
    for (const ki_page *page = encoded.first_page; page; page = page->next)
        ki_buffer_append(&stored, page->bytes.data, page->bytes.size);
    assert_int_equal(stored.size, encoded.chunk.size);
    assert_ok(ki_decode_chunk(&k->decoder, &encoded.chunk, stored.data, &k->arena, &decoded,
                              &decoded_count, &err));
    flatten(vectors, count, &before);
    flatten(decoded, decoded_count, &after);
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.data, after.data, before.size);

    bytes[stored.size - 1 - random_below(seed, 8)] ^= 1;
    assert_int_equal(ki_decode_chunk(&k->decoder, &encoded.chunk, stored.data, &k->arena, &decoded,
                                     &decoded_count, &err),
                     KINGEST_EDISK);
    ki_buffer_free(&stored);
    ki_buffer_free(&before);
    ki_buffer_free(&after);
    ki_arena_reset(&k->arena);
    return encoded.chunk;
}

static void every_type_and_encoding_comes_back(void **state) {
    (void)state;
    kit k = {.pool.lock = PTHREAD_MUTEX_INITIALIZER, .arena.pool = &k.pool};
    static const size_t runs[] = {1, 1, 2, 9, 300}, nulls[] = {0, 0, 1, 8, 15, 16};
    uint64_t seed = 1;
    unsigned encodings = 0;
    for (int round = 0; round < 1500; round++) {
        recipe r = {
            (ki_type)(round % KI_TYPE_COUNT),
            ~(uint64_t)0 >> (round % 2 ? 50 + random_below(&seed, 14) : random_below(&seed, 64)),
            runs[random_below(&seed, KI_COUNT(runs))], nulls[random_below(&seed, KI_COUNT(nulls))]};
        encodings |= 1U << round_trip(&k, &r, &seed).encoding;
    }
    assert_int_equal(encodings, 1U << KI_PLAIN | 1U << KI_DELTA | 1U << KI_DELTA_LENGTH |
                                    1U << KI_RLE_DICTIONARY);
    ki_encoder_free(&k.encoder);
    ki_decoder_free(&k.decoder);
    ki_pool_free(&k.pool);
}

static void pages_of_doubles_come_back_from_zstd(void **state) {
    (void)state;
    enum { MOST = 70000, LEVELS = 5000, ROOM = 2 * 8 * MOST };
    static char body[LEVELS + 8 * MOST], stored[ROOM], back[sizeof body];
    ki_double_matcher matcher = {0};
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    uint64_t seed = 2;
    for (int round = 0; round < 60; round++) {
        size_t before = random_below(&seed, round % 2 ? 9 : LEVELS), size;
        size_t count =
            round % 5 ? 512 + random_below(&seed, MOST - 512) : 16384 + (size_t)round % 3;
        size_t period = 2 + random_below(&seed, round % 3 ? 50 : MOST);
        for (size_t i = 0; i < before; i++)
            body[i] = (char)random_next(&seed);
        for (size_t i = 0; i < count; i++) {
            double value = (double)random_below(&seed, round % 4 ? 100000 : UINT64_MAX) / 100;
            bool repeats = i >= period && i / 20000 % 2 == (size_t)round / 4 % 2;
            char *place = body + before + 8 * i;
            memcpy(place, repeats ? place - 8 * period : (const char *)&value, 8);
        }
        ki_span whole = {body, before + 8 * count};
        assert_false(ZSTD_isError(ZSTD_CCtx_reset(zstd, ZSTD_reset_session_only)));
        bool matched = ki_compress_doubles(&matcher, zstd, whole, count, stored, ROOM, &size);
        assert_int_equal(matched, ZSTD_VERSION_NUMBER >= 10504);
        if (!matched)
            continue;
        assert_int_equal(ZSTD_decompress(back, sizeof back, stored, size), whole.size);
        assert_memory_equal(back, body, whole.size);
    }
    ki_double_matcher_free(&matcher);
    ZSTD_freeCCtx(zstd);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_type_and_encoding_comes_back),
                                       cmocka_unit_test(pages_of_doubles_come_back_from_zstd)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
