/* Compresses page bodies, and gives them their headers. */
#pragma once

#include <zstd.h>

#include "base/arena.h"
#include "parquet/chunk.h"
#include "parquet/doubles.h"

/* What a body is like, which decides how zstd should go about it. */
typedef enum {
    KI_BODY_PACKED, /* indices, deltas and bits */
    KI_BODY_RANDOM, /* indices without a pattern, where matches cost more than they save */
    KI_BODY_NUMBERS,
    KI_BODY_TEXT,
    KI_BODY_CODES, /* text of one length, such as hashes, that shares little with distant rows */
} ki_body_kind;

/* A page as it is stored, in an arena. */
typedef struct ki_page {
    struct ki_page *next;
    ki_span bytes;
} ki_page;

typedef struct {
    ki_chunk chunk;
    ki_page *first_page;
    ki_page *last_page;
} ki_encoded_chunk;

/* One for each thread. Zero is ready, with the default level. */
typedef struct {
    int level;
    bool hasty; /* the pages are only staged, to be decoded and encoded anew */
    ZSTD_CCtx *zstd;
    ki_double_matcher matcher;
    ki_buffer header;
} ki_page_writer;

typedef struct {
    ki_span bytes;
    ki_body_kind kind;
    bool dictionary;
    size_t doubles; /* how many it ends in */
    size_t values;  /* rows, or a dictionary's entries */
} ki_page_body;

/* Adds a page, in the chunk's encoding, to the chunk and its sizes. */
kingest_status ki_page_add(ki_page_writer *writer, const ki_page_body *body, ki_arena *arena,
                           ki_encoded_chunk *out, kingest_error *err);
void ki_page_writer_free(ki_page_writer *writer);
