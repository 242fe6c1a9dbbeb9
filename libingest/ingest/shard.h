/* A member that is read as a table, or as a part of one. */
#pragma once

#include "csv/dialect.h"
#include "schema/evidence.h"
#include "store/segment.h"

typedef enum {
    KI_LEFT_OUT, /* by -f or --skip; its name still counts in naming the others */
    KI_TO_READ,
    KI_READ,
    KI_EMPTY, /* or no table after all */
    KI_FAILED,
} ki_shard_state;

typedef struct {
    uint64_t kept;
    uint64_t filtered;
    uint64_t rejected;
    uint64_t bare;
    uint64_t first_rejected_line;
    bool sampled;
} ki_row_counts;

void ki_row_counts_add(ki_row_counts *total, const ki_row_counts *more);

typedef struct {
    char *path;
    size_t id;
    size_t input;
    ki_shard_state state;
    bool maybe_table;     /* only if its first lines are regular */
    bool quotes_are_text; /* as an earlier reading found */
    bool among_commas;    /* stage what 1.250 could mean either way as text */

    ki_layout layout;
    ki_rules *rules;           /* for each column, like the next two */
    ki_evidence *evidence;     /* kept for reading again */
    kingest_strings *examples; /* in a draft */
    kingest_strings notes;
    ki_row_counts rows;
    ki_segment segment; /* its last column is the --source-column, if there is one */
} ki_shard;

/* Whether some column has decimal commas. */
bool ki_shard_has_commas(const ki_shard *shard);
/* Whether the shard would have to be read again if what was read were all of its table. */
bool ki_shard_lost_spelling(const ki_shard *shard);

/* Forgets all that reading found. */
void ki_shard_clear(ki_shard *shard);
void ki_shard_free(ki_shard *shard);
