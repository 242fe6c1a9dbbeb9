/* A report owns its strings, but for column types and the members' table names. */
#pragma once

#include "kingest/ingest.h"

void ki_table_report_free(kingest_table *table);
