/* A table's Parquet files, as they are put together in a staged folder. */
#pragma once

#include "parquet/footer.h"
#include "store/segment.h"

/* Start from {folder, part_size, {fields, count}, .fd = -1}. */
typedef struct {
    const char *folder;
    uint64_t part_size;
    ki_footer footer;
    int fd; /* of the open part, at its end */
    uint64_t size;
    size_t count;
    uint64_t bytes; /* in the closed parts */
} ki_parts;

/* Whether the piece should rather be copied into the open part than start the next. */
bool ki_parts_have_room(const ki_parts *parts, const ki_piece *piece);
/* Starts the next part: empty, or else as the staged piece at `piece_path`, which is moved. */
kingest_status ki_parts_start(ki_parts *parts, const char *piece_path, kingest_error *err);
/* Ends the last part. A table of no rows gets one too, or readers would not know its columns. */
kingest_status ki_parts_finish(ki_parts *parts, kingest_error *err);
void ki_parts_free(ki_parts *parts);
