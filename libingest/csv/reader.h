/* Cuts a source into blocks of whole records. All that depends on the order of rows happens here,
 * so that blocks can then be split and typed on any thread. */
#pragma once

#include "base/cpu.h"
#include "csv/block.h"
#include "source/source.h"

/* Fill in the first group, and zero the rest. */
typedef struct {
    ki_source *source; /* at the layout's data_offset */
    const ki_layout *layout;
    const char *path;
    ki_kernel kernel;
    bool pad;    /* short rows, with nulls */
    bool defers; /* splitting, for blocks that no other depends on */

    bool ended;           /* the last block has been given */
    bool quotes_are_text; /* a quote on trial has failed it: the file must be read again */

    ki_buffer backlog; /* read, and from `backlog_start` not yet in a block */
    size_t backlog_start;
    bool source_ended;
    ki_record_parser parser;
    uint64_t lines;
    size_t waiting_bare_rows; /* rows only if data follows */
    size_t first_rows;
    size_t first_bad_rows;
    ki_buffer first_fault;
} ki_csv_reader;

/* The next block, of about `size` bytes or one longer record. It may have no rows. */
kingest_status ki_csv_next(ki_csv_reader *reader, size_t size, ki_block *block, kingest_error *err);
/* Splits a block that was left `unsplit`. On any thread, even while the reader goes on. */
kingest_status ki_csv_split_late(const ki_csv_reader *reader, ki_block *block, kingest_error *err);
void ki_csv_reader_free(ki_csv_reader *reader);
