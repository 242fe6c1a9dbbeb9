/* From sources to Parquet tables. */
#pragma once

#include "kingest/report.h"

/* Zero is the default for every field. Each has the meaning and the spelling of the flag named
 * beside it, which docs/commands.md describes. */
typedef struct {
    kingest_source_kind kind; /* -c, -d */
    const char *out;          /* --out */
    bool force;               /* --force */

    kingest_strings files;     /* --file */
    kingest_strings skip;      /* --skip */
    kingest_strings extract;   /* --extract */
    const char *table;         /* --table */
    const char *source_column; /* --source-column */
    bool no_merge;             /* --no-merge */

    const char *delimiter;     /* --delimiter */
    const char *quote;         /* --quote */
    const char *escape;        /* --escape */
    bool header;               /* --header */
    bool no_header;            /* --no-header */
    const char *names;         /* --names */
    const char *skip_lines;    /* --skip-lines; text, because "0" differs from unset */
    kingest_strings encodings; /* --encoding */
    const char *decimal;       /* --decimal */
    const char *date_format;   /* --date-format */
    bool trim;                 /* --trim */
    kingest_strings nulls;     /* --null */
    const char *bad_rows;      /* --bad-rows */

    const char *schema;    /* --schema */
    kingest_strings types; /* --type */
    bool all_text;         /* --all-text */
    bool compact;          /* --compact */
    bool float32;          /* --float32 */

    kingest_strings columns; /* --columns */
    kingest_strings drop;    /* --drop */
    kingest_strings renames; /* --rename */
    kingest_strings where;   /* --where */
    kingest_strings fills;   /* --fill */
    const char *limit;       /* --limit; text, because "0" differs from unset */
    const char *sample;      /* --sample */
    const char *sample_by;   /* --sample-by */
    const char *seed;        /* --seed */

    kingest_strings partition_by; /* --partition-by */
    uint64_t partitions;          /* --partitions */
    uint64_t part_rows;           /* --part-rows */
    uint64_t part_size;           /* --part-size, in bytes */
    uint64_t level;               /* --level */
    uint64_t threads;             /* --threads */
    uint64_t memory;              /* --memory, in bytes */

    kingest_monitor monitor;
} kingest_options;

/* These three take SRC arguments as the command does, and `options` may be NULL. One table's
 * failure does not stop the others: then the status is that failure's, and there is a report all
 * the same. After a failure of the whole run, *report is NULL. */

/* Writes the tables, report.json and schema.json. */
KINGEST_API kingest_status kingest_ingest(kingest_strings sources, const kingest_options *options,
                                          kingest_report **report, kingest_error *err);
/* One task's share of an ingest: reads the `members`, as kingest_list() names them, and leaves them
 * in `out`. Any number of tasks may run at once, on machines that share the folder, and a task may
 * be repeated. kingest_ingest() with the same options then makes the tables. */
KINGEST_API kingest_status kingest_stage(kingest_strings sources, kingest_strings members,
                                         const kingest_options *options, kingest_error *err);
/* Writes nothing. Judges the first MiB of each member, or with `full` all of it. */
KINGEST_API kingest_status kingest_draft(kingest_strings sources, const kingest_options *options,
                                         bool full, kingest_report **report, kingest_error *err);
/* A draft that also lists every member. With a `limit` of "0" it only glances at the names. */
KINGEST_API kingest_status kingest_list(kingest_strings sources, const kingest_options *options,
                                        kingest_report **report, kingest_error *err);
