/* Reads what parquet/footer.h wrote, one row group at a time. Another writer's file and a damaged
 * one are KINGEST_EDATA. */
#pragma once

#include "parquet/footer.h"
#include "parquet/thrift.h"

#define KI_DAMAGE_REMEDY "Remove its table's folder and ingest it again"

/* Zero holds nothing. */
typedef struct {
    ki_field *fields; /* a category shows only in the pandas hint, and is a string here */
    size_t field_count;
    uint64_t rows;
    uint64_t file_size;
    ki_span pandas_hint;
    ki_span own_hint;
    size_t groups_left;

    const char *path;
    ki_buffer bytes;
    ki_thrift_reader groups;
    uint64_t rows_done;
    uint64_t next_offset;
    uint64_t pages_end;
} ki_metadata;

/* Borrows `path`, for messages. Call ki_metadata_free() whatever the result. */
kingest_status ki_metadata_read(ki_metadata *metadata, int fd, const char *path,
                                kingest_error *err);
/* While `groups_left`: one chunk for each field, without its bounds. */
kingest_status ki_metadata_next_group(ki_metadata *metadata, ki_chunk *chunks, kingest_error *err);
void ki_metadata_free(ki_metadata *metadata);
