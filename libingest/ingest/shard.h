/* A member that is read as a table, or as a part of one. */
#pragma once

#include "csv/dialect.h"
#include "schema/evidence.h"
#include "schema/where.h"
#include "source/walk.h"
#include "store/segment.h"

typedef enum {
    KI_LEFT_OUT, /* by -f or --skip; its name still counts in naming the others */
    KI_TO_READ,
    KI_READ,
    KI_KNOWN, /* an earlier run read it, and only its header is at hand */
    KI_EMPTY, /* or no table after all */
    KI_FAILED,
    KI_BUNDLE,     /* no member, but light shards put together, with their table's columns */
    KI_PAST_LIMIT, /* earlier shards have all the rows that --limit takes */
} ki_shard_state;

typedef struct {
    uint64_t kept;
    uint64_t filtered;
    uint64_t rejected;
    uint64_t repeats;    /* of the header; among the filtered, like the next */
    uint64_t uncompared; /* by a --where that wanted a number or a date */
    uint64_t bare;
    uint64_t first_rejected_line;
    bool sampled;
    bool limited;          /* --limit stopped the reading */
    bool null_like_tested; /* an "is null" met NA or its like */
} ki_row_counts;

void ki_row_counts_add(ki_row_counts *total, const ki_row_counts *more);

#define KI_NO_COLUMN SIZE_MAX

typedef struct {
    const char *name; /* borrowed from the layout or from --rename */
    size_t field;     /* its place in the file */
    size_t rank; /* under --table, the place in --columns that names it, so that members agree */
} ki_shard_column;

typedef struct {
    const ki_where *where; /* NULL for --sample-by */
    size_t column;         /* KI_NO_COLUMN if the member lacks it */
} ki_row_test;

typedef struct {
    char *path;
    char *label; /* the path behind its source's name, if another source has that path; or NULL */
    char checksum[KI_CHECKSUM_SIZE];
    size_t id;
    size_t *id_entry; /* in the run's map of paths */
    size_t input;
    ki_digest header_recipe;
    ki_digest recipe; /* once it has its columns */
    ki_shard_state state;
    bool visited; /* by the latest walk */
    bool has_quota;
    bool alone;       /* no other table is to come, so it must have the columns that flags name */
    bool maybe_table; /* only if its first lines are regular */
    bool quotes_are_text; /* as an earlier reading found */
    bool among_commas;    /* stage what 1.250 could mean either way as text */

    uint64_t quota; /* of rows, under --limit */

    /* From here to `rows` is what ki_shard_clear() forgets. */
    ki_layout layout;
    ki_shard_column *columns; /* those that are stored, and then those that only tests read */
    size_t column_count;      /* of the first kind */
    size_t read_count;        /* of both */
    bool placeholder;         /* no column is wanted, and one is stored to count the rows by */
    ki_row_test *tests;
    size_t test_count;
    size_t *keys; /* of --partition-by; KI_NO_COLUMN for the --source-column */
    size_t key_count;
    ki_rules *rules;           /* for each column that is read */
    ki_evidence *evidence;     /* for each that is stored; kept for reading again */
    kingest_strings *examples; /* in a draft */
    kingest_strings notes;
    kingest_strings lacks; /* notes on flags that leave it alone, which its recipe does not cover */
    ki_row_counts rows;
    struct ki_survey *survey; /* held if the shard is alone, and else staged with the segment */
    ki_segment segment;       /* its last column is the --source-column, if there is one */
} ki_shard;

/* NULL when memory runs out. */
ki_shard *ki_shard_new(const char *path, size_t input, ki_shard_state state);

static inline bool ki_shard_has_header(const ki_shard *shard) {
    return shard->state == KI_READ || shard->state == KI_KNOWN || shard->state == KI_PAST_LIMIT;
}

static inline const char *ki_shard_label(const ki_shard *shard) {
    return shard->label ? shard->label : shard->path;
}

void ki_sort_shards(ki_shard **shards, size_t count);
/* By source, and then by path in natural order. */
int ki_shard_order(const ki_shard *a, const ki_shard *b);

/* Whether some column has decimal commas. */
bool ki_shard_has_commas(const ki_shard *shard);
/* Whether the shard would have to be read again if what was read were all of its table. */
bool ki_shard_lost_spelling(const ki_shard *shard);

/* Forgets all that reading found. */
void ki_shard_clear(ki_shard *shard);
void ki_shard_free(ki_shard *shard);
