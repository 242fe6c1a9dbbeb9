/* From the start of a file to its layout. */
#pragma once

#include "csv/dialect.h"
#include "schema/facts.h"
#include "source/replay.h"

#define KI_LONGEST_HEAD (KI_LONGEST_RECORD + 1)

/* What the user has fixed. Zero leaves everything to be sniffed. */
typedef struct {
    ki_dialect dialect; /* a delimiter if it has a size; `quote` if `quote_given`; the escape */
    bool quote_given;
    bool header;
    bool no_header;
    bool skip_given;
    bool glance; /* only the names are wanted, so a few KiB will do */
    uint64_t skip_lines;
    kingest_strings names;
    ki_rules rules; /* for telling names from data */
} ki_sniff_hints;

/* An empty file gets no columns. Adds a note for each choice that the user might dispute. */
kingest_status ki_sniff(ki_replay *replay, const char *path, const ki_sniff_hints *hints,
                        ki_layout *out, kingest_strings *notes, kingest_error *err);
void ki_layout_free(ki_layout *layout);

#define KI_QUOTES_ARE_TEXT_NOTE                                                                    \
    "its quotes do not enclose fields, so they were read as text; --quote '\"' overrides that"
