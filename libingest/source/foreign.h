/* libarchive, for every format but zip and gzip. It is only ever offered the one format that a
 * file's signature names: left to itself, it takes some tables for archives. */
#pragma once

#include <locale.h>

#include "source/cursor.h"
#include "source/libraries.h"
#include "source/packing.h"

typedef struct {
    ki_source source; /* the data of the current entry */
    struct archive *archive;
    ki_reader *reader;
    ki_cursor *cursor;     /* if not NULL, the owner of `reader`, with the archive ... */
    uint64_t offset, size; /* ... at this place in its blob */
    ki_packing packing;
    const char *name;      /* for messages */
    const char *label;     /* of the current entry */
    locale_t utf8;         /* in which libarchive can give any name */
    kingest_error failure; /* of the reader, which libarchive cannot pass on */
} ki_foreign;

/* The caller sets the fields from `reader` to `name`, and zeroes the rest. */
kingest_status ki_foreign_open(ki_foreign *foreign, kingest_error *err);
/* Sets *entry to NULL after the last one. */
kingest_status ki_foreign_next(ki_foreign *foreign, struct archive_entry **entry,
                               kingest_error *err);
/* Also after a failure to open. */
void ki_foreign_close(ki_foreign *foreign);

/* The content of a bzip2, xz or zstd file, or of the first member of a zip. */
kingest_status ki_decompress(ki_reader *reader, ki_packing packing, ki_source **out,
                             kingest_error *err);

#define ki_fail_encrypted(err, name)                                                               \
    ki_fail(err, KINGEST_EDATA, "%s is encrypted. Unpack it with its password first", name)
