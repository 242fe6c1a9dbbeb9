/* What a run found and wrote. */
#pragma once

#include "kingest/common.h"

typedef struct {
    const char *name;
    const char *type; /* "int64", "string" ... */
    bool set;         /* by the user, and not inferred */
    bool undecided;   /* a string only because the rows read have no value, or leave a doubt */
    bool utc;         /* a timestamp that is an instant */
    uint64_t nulls;
    const char *min; /* as text; NULL for text columns, for no values, and in a draft */
    const char *max;
    kingest_strings examples; /* in a draft */
} kingest_column;

/* A member's share of a table. */
typedef struct {
    const char *path;
    uint64_t first_row; /* from 0 */
    uint64_t rows;
} kingest_shard;

typedef struct {
    const char *name;
    uint64_t rows_read; /* the sum of the next three */
    uint64_t rows_written;
    uint64_t rows_filtered;
    uint64_t rows_rejected;
    bool sampled;   /* a draft that did not read all rows */
    uint64_t bytes; /* of Parquet */
    uint64_t parts;
    kingest_column *columns;
    size_t column_count;
    kingest_shard *shards;
    size_t shard_count;
    kingest_strings notes;
} kingest_table;

typedef struct {
    const char *path;
    uint64_t size;     /* or KINGEST_UNKNOWN_SIZE */
    const char *table; /* that it goes into, or NULL */
    bool copied;       /* it goes to OUT/files as it is */
} kingest_member;

/* All that it points to is the library's, until kingest_report_free(). */
typedef struct {
    const char *out; /* the output folder; NULL unless from kingest_ingest() */
    kingest_table *tables;
    size_t table_count;
    kingest_member *members; /* from kingest_list() alone */
    size_t member_count;
    uint64_t files_copied;
    kingest_strings notes;
    kingest_strings failures; /* one message for each member or table that failed on its own */
    bool rows_set_aside;      /* and not merely skipped, as --bad-rows skip asks */
    double seconds;
} kingest_report;

KINGEST_API void kingest_report_free(kingest_report *report);

/* Sets *text, which the caller frees with free(). `format` is "report" or "members" for JSON of
 * those, "json" for the schema file, or "spark", "pandas", "polars" or "sql" for code. */
KINGEST_API kingest_status kingest_report_format(const kingest_report *report, const char *format,
                                                 char **text, kingest_error *err);
/* Writes the schema file. Without `force`, a file that is already there is left, as an error. */
KINGEST_API kingest_status kingest_schema_save(const kingest_report *report, const char *path,
                                               bool force, kingest_error *err);
