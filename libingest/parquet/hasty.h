/* Compression for bytes that wait on disk only for moments, to be encoded anew. */
#pragma once

#include <zstd.h>

#include "base/text.h"

/* Writes a zstd frame, at nearly the speed of a copy unless a little more time halves it. Returns
 * its size, or a zstd error. `room` is at least ZSTD_compressBound(). */
size_t ki_compress_hastily(ZSTD_CCtx *zstd, ki_span bytes, void *out, size_t room);
