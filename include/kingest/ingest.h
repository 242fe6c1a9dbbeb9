/* From sources to Parquet tables. */
#pragma once

#include "kingest/common.h"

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

    uint64_t part_size; /* --part-size, in bytes */
    uint64_t level;     /* --level */
    uint64_t threads;   /* --threads */
    uint64_t memory;    /* --memory, in bytes */

    kingest_monitor monitor;
} kingest_options;
