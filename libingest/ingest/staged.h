/* Goes through a decided table's staged pieces in the order of their rows, and gives their chunks
 * as the table's final types need them. */
#pragma once

#include "ingest/crew.h"
#include "ingest/table.h"

/* Start from {table}. Call ki_staged_free() whatever happens. */
typedef struct {
    const ki_table *table;

    /* The piece in hand; `piece` is NULL before the first and after the last. */
    const ki_piece *piece;
    const ki_shard *shard;
    size_t first_group;   /* among the shard's */
    size_t groups_before; /* among the table's */
    char *path;
    int fd;
    size_t *sources; /* for each of the table's columns, the shard's */

    size_t shard_number;
    ki_buffer chunks;
} ki_staged;

kingest_status ki_staged_next(ki_staged *staged, kingest_error *err);
/* Skips ahead to the piece with that one of the table's groups. Earlier pieces may be gone. */
kingest_status ki_staged_seek(ki_staged *staged, size_t group, kingest_error *err);
void ki_staged_free(ki_staged *staged);

/* The rest take a group of the piece in hand and a column of the table, on any thread. */

size_t ki_staged_rows(const ki_staged *staged, size_t group);
/* NULL if the shard lacks the column. */
const ki_chunk *ki_staged_chunk(const ki_staged *staged, size_t group, size_t column);

/* Whether the staged pages cannot go into a part as they are. */
bool ki_staged_lags(const ki_staged *staged, size_t group, size_t column);
/* The values, in the final type and all in `arena`. Errors go to the worker's. */
kingest_status ki_staged_read(const ki_staged *staged, ki_worker *worker, size_t group,
                              size_t column, ki_arena *arena, ki_column *out);
/* Encodes a lagging chunk anew, into `arena`. Resets the worker's scratch. */
kingest_status ki_staged_mend(const ki_staged *staged, ki_worker *worker, size_t group,
                              size_t column, ki_arena *arena, ki_encoded_chunk *out);

/* Gives vectors of the shard's column `source` the final type of the table's `column`, and its
 * fill. */
kingest_status ki_mend_for_table(const ki_table *table, const ki_shard *shard, size_t source,
                                 size_t column, ki_worker *worker, ki_arena *arena,
                                 ki_vector *vectors, size_t count);
