/* The start of a file, split into records under one dialect, for sniffing. */
#pragma once

#include "csv/record.h"

typedef struct {
    size_t start;
    size_t next;
    size_t first_mark;
    size_t fields;
    size_t filled;       /* up to the last field that is not blank */
    bool broken;         /* its quoting is; then it is its first line, as one field */
    size_t next_fitting; /* the next record of the outline's width, so that no column walks past the
                            rest */
} ki_sample_record;

/* Zero is ready. */
typedef struct {
    ki_dialect dialect;
    ki_buffer text;
    ki_buffer marks;
    ki_sample_record *records;
    size_t count;
    bool quotes_fail_trial;
} ki_sample;

/* `whole` says that the file ends where `text` does; otherwise a last, cut record is left out. */
kingest_status ki_sample_split(ki_sample *sample, const ki_dialect *dialect, ki_span text,
                               bool whole, kingest_error *err);
/* Unquoted and trimmed, until the next call; empty past the record's last field. */
ki_span ki_sample_cell(ki_sample *sample, size_t record, size_t column);
void ki_sample_free(ki_sample *sample);
