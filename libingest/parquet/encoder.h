/* From vectors to a chunk: picks the encoding, and cuts the pages. */
#pragma once

#include "column/dictionary.h"
#include "parquet/page.h"

/* One for each thread. Zero is ready. */
typedef struct {
    ki_page_writer pages;
    ki_dictionary dictionary;
    ki_buffer body;
    ki_buffer values;
    ki_buffer valid;
} ki_encoder;

/* The pages go in `arena`. The chunk's offset is left for whoever writes them. */
kingest_status ki_encode_chunk(ki_encoder *encoder, const ki_column *column, ki_arena *arena,
                               ki_encoded_chunk *out, kingest_error *err);
/* The same in two steps, between which the distinct values alone can change their type. The first
 * builds the encoder's dictionary if one pays for `type`; the second takes its entries anew. */
kingest_status ki_encoder_index(ki_encoder *encoder, const ki_column *column, ki_type type,
                                bool *built, kingest_error *err);
kingest_status ki_encode_indexed(ki_encoder *encoder, ki_column column, const ki_vector *entries,
                                 ki_arena *arena, ki_encoded_chunk *out, kingest_error *err);

/* A chunk of text with `value` in every row, or of nulls if it is NULL. */
kingest_status ki_encode_constant(ki_encoder *encoder, const char *value, size_t rows,
                                  ki_arena *arena, ki_encoded_chunk *out, kingest_error *err);
void ki_encoder_free(ki_encoder *encoder);
