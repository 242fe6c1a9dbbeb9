/* The records of a zip file. */
#pragma once

#include "source/cursor.h"

#define KI_ZIP_LOCAL "PK\3\4"
#define KI_ZIP_CENTRAL "PK\1\2"
#define KI_ZIP_DESCRIPTOR "PK\7\10"

enum { KI_ZIP_LOCAL_SIZE = 30 };
enum { KI_ZIP_ENCRYPTED = 1, KI_ZIP_HAS_DESCRIPTOR = 8 };
enum { KI_ZIP_STORED = 0, KI_ZIP_DEFLATE = 8 };

typedef struct {
    uint64_t offset; /* of the local header */
    uint64_t stored; /* the size in the archive */
    uint64_t size;
    int64_t modified;
    uint32_t crc;
    uint32_t name_crc; /* to tell whether two records are of one member */
    uint16_t flags;
    uint16_t method;
    bool link; /* only the directory tells */
} ki_zip_entry;

/* Where the directory is. */
typedef struct {
    uint64_t offset, size, count;
    uint64_t part; /* of a zip that is split into several files, from 0 */
} ki_zip_end;

/* Each reads one record. `name` lasts until the reader's next peek or read. */
kingest_status ki_zip_read_local(ki_reader *reader, ki_zip_entry *entry, ki_span *name,
                                 kingest_error *err);
kingest_status ki_zip_read_central(ki_reader *reader, ki_zip_entry *entry, ki_span *name,
                                   kingest_error *err);
/* Passes the records that follow the directory. */
kingest_status ki_zip_skip_end(ki_reader *reader, kingest_error *err);
/* Searches the tail of a seekable blob, which stays in the cursor's buffer. */
kingest_status ki_zip_find_end(ki_cursor *cursor, ki_zip_end *end, bool *found, kingest_error *err);

/* ki_zip_match_descriptor() looks at this many bytes. */
#define KI_ZIP_DESCRIPTOR_SPAN 26
/* If `bytes` begin the descriptor of a member of `stored` bytes, completes `entry` from it and
 * returns its length; else 0. */
size_t ki_zip_match_descriptor(const char *bytes, uint64_t stored, ki_zip_entry *entry);

/* Appends a local header for `entry`, with its sizes and with no descriptor to follow. */
void ki_zip_append_local(ki_buffer *out, const ki_zip_entry *entry);
