/* Values as the cells of a CSV file. */
#pragma once

#include "column/print.h"
#include "parquet/footer.h"

typedef struct {
    bool excel;   /* text that starts like a formula gets an apostrophe */
    bool wary;    /* other separators than the comma are quoted too */
    ki_span name; /* of the column: a cell that equals it is quoted, or its row could repeat the
                     header */
} ki_quoting;

/* The most that a cell can take, apart from KI_SLACK. */
static inline size_t ki_longest_cell(size_t text_size) {
    return 2 * text_size + 3;
}

/* Returns the end. KI_SLACK bytes after the text and the cell can be touched. */
char *ki_put_cell(const ki_quoting *quoting, ki_span text, char *out);
/* For the header. */
void ki_append_title(ki_buffer *out, const char *name, bool excel);

/* A ki_printer for the field, which also gives an instant its zone; NULL for text. */
ki_printer *ki_field_printer(const ki_field *field);
