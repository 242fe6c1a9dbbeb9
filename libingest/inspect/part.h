/* One file of a table, with the columns that only its path holds put back, and its row groups. */
#pragma once

#include <stdatomic.h>

#include "parquet/cursor.h"
#include "parquet/metadata.h"

/* Where a column's values are. */
typedef struct {
    bool in_path;
    size_t field; /* of the file, unless in the path */
    ki_value value;
    ki_span text;
} ki_column_source;

typedef struct {
    char *path;
    int fd;
    ki_metadata metadata;
    ki_field *columns;
    ki_column_source *sources;
    size_t column_count;
    size_t groups_done;
    ki_buffer key_texts;
    atomic_size_t users;
} ki_part_file;

/* Takes `path`, which came from malloc(). The part must have the columns of `first`, unless that is
 * NULL. *part is NULL after a failure. */
kingest_status ki_part_file_open(char *path, const ki_part_file *first, ki_part_file **part,
                                 kingest_error *err);
/* The file closes when its row groups have let go of it too. */
void ki_part_file_release(ki_part_file *part);

/* Zero is none. */
typedef struct {
    ki_part_file *part;
    size_t number; /* in its part */
    size_t rows;
    uint64_t bytes;
    ki_buffer chunks;
} ki_row_group;

/* While the part's metadata has `groups_left`, and on one thread at a time. */
kingest_status ki_part_file_next(ki_part_file *part, ki_row_group *group, kingest_error *err);
bool ki_row_group_has_nulls(const ki_row_group *group, size_t column);
void ki_row_group_free(ki_row_group *group);

/* A cursor whose errors name the file and the column. Zero is ready to start. */
typedef struct {
    ki_chunk_cursor cursor;
    const ki_row_group *group;
    size_t column;
} ki_column_reader;

kingest_status ki_column_start(ki_column_reader *reader, ki_unpacker *unpacker,
                               const ki_row_group *group, size_t column, kingest_error *err);
kingest_status ki_column_turn_page(ki_column_reader *reader, kingest_error *err);
/* Up to `most` rows of one page, and at least one: stop at the row group's count. */
kingest_status ki_column_read(ki_column_reader *reader, size_t most, ki_slice *out,
                              kingest_error *err);
