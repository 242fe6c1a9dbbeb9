/* A table's Parquet files, as they are put together in a staged folder, one at a time. */
#pragma once

#include "store/hive.h"
#include "store/ledger.h"
#include "store/segment.h"

#define KI_ANY_SIZE UINT64_MAX
/* With more, their names would no longer sort in the order of their rows. */
#define KI_MOST_PARTS 100000

/* Start from {root, hive, part_size, {fields, count}, counts, .fd = -1, .files, .checksums}. */
typedef struct {
    const char *root;
    const ki_hive *hive;
    uint64_t part_size; /* or KI_ANY_SIZE */
    ki_footer footer;
    size_t *counts; /* of each partition's parts */

    /* The open part. */
    int fd; /* at its end */
    size_t partition;
    ki_written written;
    ki_buffer path;

    kingest_strings *files; /* gains each part's published name, below the root */
    ki_ledger *checksums;   /* gains the size and checksum that go with each name */
    uint64_t bytes;         /* in the closed parts */
    ki_buffer scratch;
} ki_parts;

/* Whether so many more bytes and row groups of a partition belong in the open part. */
bool ki_parts_have_room(const ki_parts *parts, size_t partition, uint64_t size, size_t groups);
/* Starts the partition's next part: empty, or else as the staged `piece` at `piece_path`, which is
 * moved. The caller adds that piece's row groups to the footer. */
kingest_status ki_parts_start(ki_parts *parts, size_t partition, const ki_piece *piece,
                              const char *piece_path, kingest_error *err);
/* Adds a row group to the open part. A chunk without pages is copied from its offset in `from`. */
kingest_status ki_parts_add_group(ki_parts *parts, ki_encoded_chunk *chunks, int from,
                                  kingest_error *err);
/* Ends the open part, if there is one. */
kingest_status ki_parts_end(ki_parts *parts, kingest_error *err);
void ki_parts_free(ki_parts *parts);
