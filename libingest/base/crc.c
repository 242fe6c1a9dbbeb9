#include "base/crc.h"

#ifdef KI_HAVE_ISAL
#include <isa-l/crc.h>
#else
#include <zlib.h>
#endif

uint32_t ki_crc32(uint32_t crc, const void *bytes, size_t count) {
#ifdef KI_HAVE_ISAL
    return crc32_gzip_refl(crc, bytes, count);
#else
    return count ? (uint32_t)crc32_z(crc, bytes, count) : crc;
#endif
}
