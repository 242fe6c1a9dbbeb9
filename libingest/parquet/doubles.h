/* Compresses a page of doubles about twice as fast as zstd does alone. Short decimals share their
 * low five bytes, so matches start where values do. This finds those, and zstd codes them. */
#pragma once

#include <zstd.h>

#include "base/text.h"

/* One for each thread. Zero is ready. */
typedef struct {
    ki_buffer table;
    ki_buffer matches;
} ki_double_matcher;

/* The body ends in `count` doubles. Returns false, having done nothing that matters, if it is one
 * for zstd alone, or if memory runs out. Else *size is a size or a zstd error. The context must be
 * between frames. Sets its parameters. */
bool ki_compress_doubles(ki_double_matcher *matcher, ZSTD_CCtx *zstd, ki_span body, size_t count,
                         char *out, size_t room, size_t *size);
void ki_double_matcher_free(ki_double_matcher *matcher);
