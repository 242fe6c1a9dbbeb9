/* A decided table (summary.c) and the run's record (summary_run.c), as the report shows them. */
#pragma once

#include "ingest/run.h"
#include "ingest/table.h"

/* Uses up the table's findings. Whatever the result, `out` is left for kingest_report_free(). */
kingest_status ki_summarize(const ki_run *run, const ki_table *table, kingest_table *out,
                            kingest_error *err);
/* Adds what concerns the whole run to its report, once that has all tables. */
kingest_status ki_summarize_run(ki_run *run, kingest_error *err);

/* Adds an input to a list that kingest_report_free() frees. */
kingest_status ki_summarize_input(const ki_run *run, size_t index, kingest_origin **list,
                                  size_t *count, kingest_error *err);
