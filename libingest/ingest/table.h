/* A table's columns, decided from the evidence of all its shards. */
#pragma once

#include "ingest/plan.h"
#include "ingest/survey.h"
#include "store/ledger.h"

typedef struct {
    const char *name; /* borrowed from a shard, like the next two */
    const ki_rules *rules;
    const kingest_strings *examples; /* or NULL */
    const char *odd_path;            /* of the first odd cell */
    size_t shard_count;              /* that have it */
    size_t rank;                     /* as in its shards */
    ki_evidence evidence;
    ki_reading reading;
    bool filled;    /* it had nulls, and --fill fits it */
    bool is_index;  /* the first, with no name in a header, as pandas and R write it */
    bool is_source; /* the --source-column */
} ki_table_column;

static inline uint64_t ki_table_nulls(const ki_table_column *column) {
    return column->filled
               ? 0
               : column->evidence.nulls +
                     (ki_type_is_text(column->reading.type) ? 0 : column->evidence.null_like);
}

typedef struct ki_table {
    const ki_planned_table *planned;
    ki_shard **shards; /* those that were read */
    size_t shard_count;
    ki_table_column *columns; /* the --source-column last */
    size_t column_count;
    ki_map index; /* of a column, + 1 */
    ki_row_counts rows;
    bool among_commas;
    ki_shard **stores; /* the shards, with bundles in place of the light ones */
    size_t store_count;
    ki_findings *findings;
    size_t *keys; /* the columns of --partition-by that it has */
    size_t key_count;

    /* From the finish. */
    uint64_t bytes;
    size_t parts;
    size_t partitions;
    kingest_strings files; /* its parts, below its folder */
    ki_ledger checksums;   /* of those */
    kingest_strings notes;
} ki_table;

/* KINGEST_EDATA and KINGEST_EUSAGE concern this table alone. Call ki_table_free() whatever the
 * result. */
kingest_status ki_table_join(ki_table *table, const ki_planned_table *planned,
                             const char *source_column, kingest_error *err);
/* Sets the column's reading from its facts, which may have grown. */
void ki_table_decide_column(const ki_table *table, ki_table_column *column);
void ki_table_free(ki_table *table);

/* For each of the table's columns, the shard's, or KI_NO_COLUMN. */
void ki_table_find_sources(const ki_table *table, const ki_shard *shard, size_t *sources);

/* Appends the flags that would have kept this shard's spelling; nothing if none was lost. */
void ki_table_append_lost(const ki_table *table, const ki_shard *shard, ki_buffer *flags);
/* Makes the shard start from the table's facts when it is read again. */
void ki_table_seed(const ki_table *table, ki_shard *shard);
