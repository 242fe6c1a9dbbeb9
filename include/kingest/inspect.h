/* Reading the tables that kingest wrote. A `table` is the path of OUT/TABLE, of one of its
 * partitions or parts, or of an OUT that holds one table. Of `options`, which may be NULL, every
 * call heeds `threads` and `monitor`, and all but kingest_verify() heed `columns`. A damaged file,
 * and one that kingest did not write, are KINGEST_EDATA. */
#pragma once

#include "kingest/ingest.h"

typedef struct {
    const char *name;
    const char *type; /* "int64", "string" ...; NULL if it differs from row to row */
} kingest_heading;

/* Values as text, spelled as kingest_export() spells them but never quoted. */
typedef struct {
    const char *name;
    kingest_heading *columns;
    size_t column_count;
    const char **cells; /* row after row; NULL for a null */
    size_t row_count;
} kingest_grid;

/* All that it points to is the library's, until kingest_view_free(). */
typedef struct {
    kingest_grid *tables;
    size_t table_count;
    kingest_report *report; /* of the reading of a source that was not ingested yet; else NULL */
    uint64_t groups;        /* from kingest_stats(): how many there are, shown or not */
} kingest_view;

KINGEST_API void kingest_view_free(kingest_view *view);

/* The first `rows` rows of a table, or of every table in an OUT. With 0 rows it reads no page.
 * Anything else is a SRC, and is read as kingest_ingest() would read that many rows; as there, a
 * failure that does not stop the other tables leaves a view. After other failures *view is NULL. */
KINGEST_API kingest_status kingest_head(const char *source, size_t rows,
                                        const kingest_options *options, kingest_view **view,
                                        kingest_error *err);

/* Figures for each group of rows that agree in the columns `by`, in the order of their keys; with
 * no such columns, for the whole table. Both also heed options->memory. */

/* The first `groups` groups, a row for each of their columns: the keys, then column, count, nulls,
 * sum, mean, min and max. */
KINGEST_API kingest_status kingest_stats(const char *table, kingest_strings by, size_t groups,
                                         const kingest_options *options, kingest_view **view,
                                         kingest_error *err);
/* The same, or for SIZE_MAX all, written to `fd` as "csv" or "json". */
KINGEST_API kingest_status kingest_stats_write(const char *table, kingest_strings by, size_t groups,
                                               const kingest_options *options, const char *format,
                                               int fd, kingest_error *err);

typedef struct {
    uint64_t rows;
    uint64_t bytes;
} kingest_exported;

/* Writes one CSV: to options->out, whole or not at all and over a file only with options->force;
 * or if that is NULL, to `fd`. `exported` may be NULL. */
KINGEST_API kingest_status kingest_export(const char *table, const kingest_options *options,
                                          bool excel, int fd, kingest_exported *exported,
                                          kingest_error *err);

typedef struct {
    const char *name;
    uint64_t rows; /* these three count the sound parts */
    uint64_t parts;
    uint64_t bytes;
    bool reported;            /* it was also held against report.json */
    kingest_strings problems; /* each names its file */
} kingest_checked_table;

typedef struct {
    kingest_checked_table *tables;
    size_t table_count;
} kingest_verdict;

/* Checks every byte of every table in OUT, or of one table. With problems the status is
 * KINGEST_EDATA, and there is a verdict all the same. After other failures *verdict is NULL. */
KINGEST_API kingest_status kingest_verify(const char *path, const kingest_options *options,
                                          kingest_verdict **verdict, kingest_error *err);
KINGEST_API void kingest_verdict_free(kingest_verdict *verdict);
