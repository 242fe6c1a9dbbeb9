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
/* A chunk of text with `value` in every row, or of nulls if it is NULL. */
kingest_status ki_encode_constant(ki_encoder *encoder, const char *value, size_t rows,
                                  ki_arena *arena, ki_encoded_chunk *out, kingest_error *err);
void ki_encoder_free(ki_encoder *encoder);
