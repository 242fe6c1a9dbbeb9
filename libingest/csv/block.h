/* A run of whole records, split into rows that are kept and rows that are not. */
#pragma once

#include "csv/record.h"

typedef enum {
    KI_WRONG_WIDTH, /* `detail` is the number of fields */
    KI_TEXT_AFTER_QUOTE,
    KI_QUOTE_NEVER_CLOSED,
    KI_MISFIT, /* `detail` is the column whose set type a value does not fit */
} ki_fault;

typedef struct {
    uint32_t start;
    uint32_t size; /* without the line end */
    ki_fault fault;
    uint32_t detail;
} ki_bad_row;

/* The first mark of a row of empty cells, which has no place in the text. */
#define KI_EMPTY_ROW 0

/* Zero is ready; its memory serves one block after another. */
typedef struct {
    const ki_layout *layout;
    ki_buffer text;      /* with room for as much again, for fields that must be unescaped */
    ki_buffer marks;     /* uint32_t */
    ki_buffer rows;      /* uint32_t: the index of each row's first mark */
    ki_buffer bad_rows;  /* ki_bad_row, in order */
    ki_buffer repeats;   /* uint32_t: where each repeat of the header starts */
    ki_buffer line_ends; /* the scanner's */
    size_t unsplit;      /* records that ki_csv_split_late() is yet to sort into the above */
    uint64_t first_line;
    bool has_bare_rows; /* of separators alone, kept as nulls because data follows them */
    bool returns;       /* some line may end in CRs */
    bool quotes;
    bool escapes;
} ki_block;

static inline size_t ki_block_rows(const ki_block *block) {
    return block->rows.size / sizeof(uint32_t);
}

static inline size_t ki_block_bad_rows(const ki_block *block) {
    return block->bad_rows.size / sizeof(ki_bad_row);
}

static inline size_t ki_block_repeats(const ki_block *block) {
    return block->repeats.size / sizeof(uint32_t);
}

size_t ki_block_bare_rows(const ki_block *block);

/* One cell for each row, into `room`. They last until the next call. */
ki_cells ki_block_column(ki_block *block, size_t column, ki_cell *room);

/* A row's verdict is 0 to keep it, this to drop it, or else a column + 1 to make it a misfit. */
#define KI_FILTERED UINT32_MAX
kingest_status ki_block_reject(ki_block *block, const uint32_t *verdicts, kingest_error *err);
/* Forgets all that comes after its first `count` rows, at least one. */
void ki_block_cut(ki_block *block, size_t count);

uint64_t ki_block_line_of_row(const ki_block *block, size_t row);
/* Appends the reason for a bad row, unless that is KI_MISFIT. */
void ki_describe_fault(const ki_layout *layout, const ki_bad_row *row, ki_buffer *out);
/* The bad row for the text from `start` to the line end that `next` follows. */
ki_bad_row ki_bad_row_at(const ki_block *block, size_t start, size_t next, ki_fault fault,
                         size_t detail);

/* KINGEST_EDATA, with the line and the --encoding flag for `path`, unless the text is UTF-8. */
kingest_status ki_check_utf8(ki_span text, char newline, uint64_t first_line, const char *path,
                             kingest_error *err);

void ki_block_free(ki_block *block);
