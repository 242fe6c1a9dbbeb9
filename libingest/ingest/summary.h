/* A decided table, as the report shows it. */
#pragma once

#include "ingest/run.h"
#include "ingest/table.h"

/* Whatever the result, `out` is left for kingest_report_free(). */
kingest_status ki_summarize(const ki_table *table, bool stored, kingest_table *out,
                            kingest_error *err);
/* Adds what concerns the whole run to its report, once that has all tables. */
kingest_status ki_summarize_run(ki_run *run, kingest_error *err);
