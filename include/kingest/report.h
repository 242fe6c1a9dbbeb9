/* What a run found and wrote. */
#pragma once

#include "kingest/common.h"

/* docs/report.md describes each field, under its name in report.json. Values are given as text,
 * which keeps every digit. A figure that does not apply is NULL, KINGEST_UNKNOWN_SIZE or NaN. */

typedef struct {
    const char *value;
    uint64_t count;
} kingest_frequency;

typedef struct {
    kingest_frequency *items;
    size_t count;
} kingest_frequencies;

typedef struct {
    const char *name;
    const char *type; /* "int64", "string" ... */
    bool set;         /* by the user, and not inferred */
    bool undecided;   /* a string only because the rows read have no value, or leave a doubt */
    bool utc;         /* a timestamp that is an instant */
    uint64_t nulls;
    kingest_strings examples; /* in a draft, which has none of the rest */

    const char *min;
    const char *max;
    double mean;
    double stddev;
    uint64_t min_length; /* of text, in characters */
    uint64_t max_length;
    double mean_length;
    uint64_t pandas_bytes;
    kingest_strings first; /* of the first rows; an item is NULL for a null */

    bool estimated;  /* the next five, because there are too many distinct values to count each */
    uint64_t sample; /* how many values the last three come from */
    uint64_t distinct;
    kingest_strings quartiles;
    kingest_frequencies histogram; /* by each bin's least value */
    kingest_frequencies top;
} kingest_column;

/* What a SRC stood for. */
typedef struct {
    const char *name; /* of a URL, only the host and the path */
    const char *version;
    const char *checksum;
    uint64_t bytes;
} kingest_origin;

/* A member's share of a table. */
typedef struct {
    const char *path;
    uint64_t first_row; /* from 0 */
    uint64_t rows;
    const char *checksum;
} kingest_shard;

typedef struct {
    const char *name;
    uint64_t rows_read; /* the sum of the next three */
    uint64_t rows_written;
    uint64_t rows_filtered;
    uint64_t rows_rejected;
    bool sampled;          /* a draft that did not read all rows */
    bool up_to_date;       /* this run did not make it again */
    bool checksum_reached; /* false if --limit stopped the reading */
    uint64_t bytes;        /* of Parquet */
    uint64_t pandas_bytes;
    uint64_t parts;
    kingest_strings files; /* the parts, below its folder */
    kingest_strings partition_by;
    uint64_t partitions;     /* folders; 0 without partition_by */
    const char *fingerprint; /* of the sources and the options, which a rerun compares */
    kingest_origin *sources;
    size_t source_count;
    kingest_strings options; /* as flags: "--type id=string" */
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
    size_t source;     /* the index of the source that holds it */
    bool copied;       /* it goes to OUT/files as it is */
    bool to_read;      /* an ingest would read its rows: its table is not up to date in `out` */
} kingest_member;

/* All that it points to is the library's, until kingest_report_free(). */
typedef struct {
    const char *out; /* the output folder; NULL in a draft */
    kingest_table *tables;
    size_t table_count;
    kingest_member *members; /* from kingest_list() alone */
    size_t member_count;
    uint64_t files_copied;
    kingest_strings notes;
    kingest_strings failures; /* one message for each member or table that failed on its own */
    bool rows_set_aside;      /* and not merely skipped, as --bad-rows skip asks */

    /* The record of an ingest. */
    const char *version; /* of kingest */
    kingest_origin *sources;
    size_t source_count;
    kingest_strings options;
    uint64_t threads;
    uint64_t bytes_in;
    uint64_t bytes_out;
    uint64_t peak_memory; /* of the process, in bytes */
    double seconds;
} kingest_report;

/* Reads the report.json in an output folder. */
KINGEST_API kingest_status kingest_report_load(const char *folder, kingest_report **report,
                                               kingest_error *err);
KINGEST_API void kingest_report_free(kingest_report *report);

/* Sets *text, which the caller frees with free(). `format` is "report" or "members" for JSON of
 * those, "json" for the schema file, or "spark", "pandas", "polars" or "sql" for code. */
KINGEST_API kingest_status kingest_report_format(const kingest_report *report, const char *format,
                                                 char **text, kingest_error *err);
/* Figures as the report's page shows them. Returned by value, so that several fit in one printf. */
typedef struct {
    char text[256];
} kingest_figure;
KINGEST_API kingest_figure kingest_show_bytes(uint64_t bytes); /* "34.9 kB"; "?" when unknown */
KINGEST_API kingest_figure kingest_show_count(uint64_t count); /* "1,234,567" */
KINGEST_API kingest_figure kingest_show_real(double real);     /* "0.3838"; "" for NaN */
/* "12.5%", and never "0%" or "100%" unless that is exact. */
KINGEST_API kingest_figure kingest_show_share(uint64_t part, uint64_t whole);
/* One of the column's values, rounded if it is a float; "" for NULL. */
KINGEST_API kingest_figure kingest_show_value(const kingest_column *column, const char *value);

/* Writes the schema file. Without `force`, a file that is already there is left, as an error. */
KINGEST_API kingest_status kingest_schema_save(const kingest_report *report, const char *path,
                                               bool force, kingest_error *err);
