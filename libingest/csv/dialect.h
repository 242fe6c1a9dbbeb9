/* How a file spells its records. */
#pragma once

#include "base/text.h"

#define KI_LONGEST_RECORD (64 * KI_MIB)
#define KI_MOST_COLUMNS 100000

typedef struct {
    char delimiter[16];
    size_t delimiter_size;
    bool skip_space;     /* one space after a delimiter belongs to it */
    char quote;          /* 0 for none */
    bool quote_on_trial; /* tab-separated: quotes may yet turn out to be text */
    char escape;         /* 0 for none */
    char newline;        /* LF, which CRs may precede, or CR */
} ki_dialect;

/* Where the table is in a file, and what its rows look like. */
typedef struct {
    ki_dialect dialect;
    kingest_strings names; /* trimmed, unique and not empty */
    size_t named_columns;  /* those after them have no name of their own */
    size_t usual_fields;   /* more than the columns where every row ends in separators */
    size_t most_fields;    /* as long as the extra ones are empty */
    ki_buffer header;      /* as written, to know a repeat of it; empty if there is none */
    size_t data_offset;
    uint64_t data_line;
    bool decimal_commas; /* in the first MiB, in any column */
    bool regular;        /* the first lines all have the same number of fields, two or more */
} ki_layout;
