/* Rows that wait on disk for the rest of their partitions. A spill file holds "blocks", each with a
 * vector for every column, in frames that are compressed lightly. Only the process that wrote it
 * reads it, and only once. */
#pragma once

#include "base/files.h"
#include "column/dictionary.h"
#include "parquet/page.h"

/* Zero is an empty block. Its frames are in an arena. */
typedef struct {
    ki_encoded_chunk frames;
    size_t rows;
    size_t size; /* once it is loaded */
} ki_spill_block;

typedef struct {
    char *path;
    ki_written stored;
    size_t rows;
    size_t size; /* once it is loaded */
    size_t blocks;
} ki_spill;

/* One for each thread. Zero is ready. */
typedef struct {
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
    ki_buffer frame;
    ki_buffer loaded;
    ki_buffer cursors;
    ki_buffer vectors;
} ki_spiller;

/* Adds the block's next columns, as one frame. They are `stride` apart in `vectors`. */
kingest_status ki_spill_pack(ki_spiller *spiller, const ki_vector *vectors, size_t count,
                             size_t stride, ki_arena *arena, ki_spill_block *block,
                             kingest_error *err);
/* Leaves no file open. */
kingest_status ki_spill_append(ki_spill *spill, ki_spill_block *block, kingest_error *err);

/* Reads the whole file, and removes it. */
kingest_status ki_spill_load(ki_spiller *spiller, const ki_spill *spill, kingest_error *err);
/* Goes back to the first of the loaded columns. */
void ki_spill_rewind(ki_spiller *spiller);
/* The next loaded column, without a maximum. It lasts until the next call, and its text until the
 * next load. */
ki_column ki_spill_next(ki_spiller *spiller, ki_type type);
void ki_spiller_free(ki_spiller *spiller);
