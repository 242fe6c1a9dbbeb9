/* Sorts the records in a block's text into rows, bad rows, and lines that are neither. */
#pragma once

#include "csv/reader.h"

#define KI_ROWS_THAT_PROVE_A_DIALECT 1000
/* Zeros that must follow the text. */
#define KI_SCAN_PADDING 64

typedef struct {
    size_t used; /* bytes of the text */
    size_t records;
    bool full; /* it stopped of its own accord, and not for want of text */
} ki_split;

/* `size` is what the block was meant to hold. The block's marks start with a row of empty cells.
 * Its buffers tell if memory ran out. */
ki_split ki_csv_split(ki_csv_reader *reader, ki_block *block, size_t size);
