/* From a chunk that the encoder wrote back to vectors. */
#pragma once

#include "column/dictionary.h"
#include "parquet/cursor.h"

/* One for each thread. Zero is ready. */
typedef struct {
    ki_unpacker unpacker;
    ki_chunk_cursor cursor;
    ki_buffer scratch;
    ki_buffer vectors;
} ki_decoder;

/* Checks each page's CRC. The vectors last until the next call, and their values are in `arena`. */
kingest_status ki_decode_chunk(ki_decoder *decoder, const ki_chunk *chunk, const char *bytes,
                               ki_arena *arena, ki_vector **vectors, size_t *vector_count,
                               kingest_error *err);
void ki_decoder_free(ki_decoder *decoder);
