/* --compact across tables: a column that several of them share gets one type. */
#pragma once

#include "ingest/table.h"

/* Widens the tables' columns until they agree. Tables without shards are left out. */
kingest_status ki_compact_agree(ki_table *tables, size_t count, kingest_error *err);
/* Makes categories of text that repeats. The tables have been surveyed. */
kingest_status ki_compact_categorize(ki_table *tables, size_t count, kingest_error *err);
