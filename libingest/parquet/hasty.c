#include "parquet/hasty.h"

enum { QUICK_LEVEL = -5, COPYING_LEVEL = -2000, TRIAL_SIZE = 2048 };

size_t ki_compress_hastily(ZSTD_CCtx *zstd, ki_span bytes, void *out, size_t room) {
    bool pays = bytes.size >= 4 * (size_t)TRIAL_SIZE &&
                ZSTD_compressCCtx(zstd, out, room, bytes.data + bytes.size / 2, TRIAL_SIZE,
                                  QUICK_LEVEL) <= TRIAL_SIZE / 2;
    return ZSTD_compressCCtx(zstd, out, room, bytes.data, bytes.size,
                             pays ? QUICK_LEVEL : COPYING_LEVEL);
}
