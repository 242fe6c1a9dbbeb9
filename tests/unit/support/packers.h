/* Makes archives in memory. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *name; /* NULL ends a list */
    ki_span data;
    unsigned flags;  /* for a zip: set beside those of its flavour */
    unsigned method; /* for a zip: if not 0, claimed instead of the true one */
    bool link;
} packed_file;

#define FILE_OF(path, text)                                                                        \
    {                                                                                              \
        .name = (path), .data = { text, sizeof(text) - 1 }                                         \
    }

/* Combine these for a zip's flavour. */
enum {
    ZIP_STORED = 1,
    ZIP_WIDE = 2,       /* zip64 sizes: as Kaggle writes them, or in a descriptor as Java does */
    ZIP_DESCRIPTOR = 4, /* sizes after the data */
    ZIP_UNSIGNED = 8,   /* descriptors with no signature */
    ZIP_END64 = 16,
};

/* Each appends to `out`. */
void pack_zip(ki_buffer *out, const packed_file *files, unsigned flavour);
void pack_gzip(ki_buffer *out, ki_span data, int level);
/* `format` and `filter` are libarchive's names; the format "raw" just compresses one file. */
void pack_with_libarchive(ki_buffer *out, const packed_file *files, const char *format,
                          const char *filter);

/* Appends `size` bytes that look like a table of numbers. */
ki_span make_rows(ki_buffer *out, size_t size, uint64_t seed);

static inline ki_span contents(const ki_buffer *buffer) {
    return (ki_span){buffer->data, buffer->size};
}
