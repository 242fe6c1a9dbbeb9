/* What a file is, by its first bytes, and what its name says. */
#pragma once

#include "base/text.h"

/* ki_packing_of() wants this many bytes, unless the file is shorter. */
#define KI_HEAD_SIZE 512

typedef enum {
    KI_PLAIN,
    KI_GZIP,
    KI_BZIP2,
    KI_XZ,
    KI_ZSTD,
    KI_ZIP,
    KI_TAR,
    KI_7Z,
    KI_BROKEN_ARCHIVE, /* named as an archive, but neither that nor a table */
} ki_packing;

ki_packing ki_packing_of(ki_span head, const char *name);
/* Whether a file with no signature is named as compressed, and yet is no text: it was cut, or
 * damaged, in its first bytes. */
bool ki_lost_its_signature(ki_span head, const char *name);

static inline bool ki_is_compression(ki_packing packing) {
    return packing >= KI_GZIP && packing <= KI_ZSTD;
}

static inline bool ki_is_archive(ki_packing packing) {
    return packing >= KI_ZIP;
}

/* The archive that the extensions of `name` speak of, or KI_PLAIN. */
ki_packing ki_named_archive(const char *name);
/* The length of the first `length` bytes of `name` without one packing extension. */
size_t ki_strip_extension(const char *name, size_t length);
