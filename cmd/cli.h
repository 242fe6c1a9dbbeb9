/* The commands, and the arguments that they get. */
#pragma once

#include "kingest/kingest.h"

/* Filled in from the option table. Strings point into argv. */
typedef struct {
    kingest_strings operands; /* with the values of -c and -d, which also set options.kind */
    kingest_options options;  /* with a monitor that writes to the terminal */
    const char *sources;      /* a file of more operands ... */
    char *source_lines;       /* ... and its text, into which they point */
    kingest_strings members;
    kingest_strings by;
    const char *format;
    const char *sort_by;
    bool excel;
    bool full;
    bool unzip;
    bool datasets;
    bool quiet;
    bool json;
    bool help;
    uint64_t page;
    uint64_t rows;
} cli_arguments;

/* Each returns the exit code. */
int cli_auth(const cli_arguments *arguments);
int cli_search(const cli_arguments *arguments);
int cli_ls(const cli_arguments *arguments);
int cli_fetch(const cli_arguments *arguments);
int cli_schema(const cli_arguments *arguments);
int cli_ingest(const cli_arguments *arguments);
int cli_head(const cli_arguments *arguments);
int cli_report(const cli_arguments *arguments);
int cli_stats(const cli_arguments *arguments);
int cli_export(const cli_arguments *arguments);
int cli_verify(const cli_arguments *arguments);
int cli_stage(const cli_arguments *arguments);
int cli_completion(const cli_arguments *arguments);
int cli_complete(const cli_arguments *arguments);
int cli_help(const cli_arguments *arguments);
int cli_manual(const cli_arguments *arguments);
int cli_version(const cli_arguments *arguments);
