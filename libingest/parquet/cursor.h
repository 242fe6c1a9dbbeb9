/* Reads a chunk that the encoder wrote, some rows at a time, holding one page of it. Every page's
 * header and CRC are checked. Damage is KINGEST_EDATA, with a message that names no file. */
#pragma once

#include <zstd.h>

#include "parquet/chunk.h"
#include "parquet/unpack.h"

/* A run of values that are not null: `texts` for text, which is never empty, else `values`. */
typedef union {
    const ki_value *values;
    const ki_span *texts;
} ki_items;

/* Some rows of one column. */
typedef struct {
    size_t rows;
    size_t count;            /* of those that are not null */
    const uint32_t *places;  /* the row of each; NULL if none is null */
    const uint32_t *indices; /* NULL, or which of `items` each is */
    ki_items items;
} ki_slice;

static inline size_t ki_slice_place(const ki_slice *slice, size_t i) {
    return slice->places ? slice->places[i] : i;
}

static inline size_t ki_slice_item(const ki_slice *slice, size_t i) {
    return slice->indices ? slice->indices[i] : i;
}

/* Returns the end. KI_SLACK bytes after both can be touched, which saves short text a call. */
KI_INLINE char *ki_copy_text(char *to, ki_span text) {
    if (text.size <= 32)
        memcpy(to, text.data, 32);
    else
        memcpy(to, text.data, text.size);
    return to + text.size;
}

/* What all the cursors of one thread share. Zero is ready. */
typedef struct {
    ZSTD_DCtx *zstd;
    ki_buffer stored;
    ki_buffer places;
    ki_buffer items; /* indices, values, or texts and their lengths */
} ki_unpacker;

/* Where a chunk is: in `bytes`, or else in a file. */
typedef struct {
    const char *bytes;
    int fd;
    const char *path;
} ki_chunk_home;

/* Zero is ready to start, and a cursor can start again. */
typedef struct {
    size_t page_rows;   /* left in the page in hand */
    size_t longest;     /* text in that page or the dictionary */
    size_t entry_count; /* in the dictionary; 0 if there is none */
    ki_items entries;
    size_t most_rows; /* set it after the start, if no more than these will be read */

    ki_unpacker *unpacker;
    const ki_chunk *chunk; /* NULL for a constant */
    ki_chunk_home home;
    uint64_t bytes_done;
    size_t rows_to_come; /* in later pages */
    ki_bytes plain;
    size_t bools_done;
    ki_rle_reader levels;
    ki_rle_reader indices;
    ki_delta_reader deltas;
    ki_buffer body;
    ki_buffer dictionary_body;
    ki_buffer dictionary;
} ki_chunk_cursor;

/* Reads the dictionary. The chunk and the home's contents are borrowed. */
kingest_status ki_chunk_start(ki_chunk_cursor *cursor, ki_unpacker *unpacker, const ki_chunk *chunk,
                              ki_chunk_home home, kingest_error *err);
/* For `rows` rows that all hold `entry`, as a dictionary of one. */
void ki_chunk_start_constant(ki_chunk_cursor *cursor, ki_unpacker *unpacker, ki_type type,
                             ki_items entry, size_t rows);
/* Takes up the next page if this one is used up. Then `page_rows` is 0 only at the chunk's end. */
kingest_status ki_chunk_turn_page(ki_chunk_cursor *cursor, kingest_error *err);
/* From 1 to `page_rows` rows. The slice lasts until any cursor of the same unpacker reads again,
 * and KI_SLACK bytes after its texts can be read. */
kingest_status ki_chunk_read(ki_chunk_cursor *cursor, size_t rows, ki_slice *out,
                             kingest_error *err);
void ki_chunk_cursor_free(ki_chunk_cursor *cursor);
void ki_unpacker_free(ki_unpacker *unpacker);
