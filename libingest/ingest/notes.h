/* What a user should know about how a table was read, and the flag that changes it. */
#pragma once

#include "base/listing.h"
#include "ingest/table.h"

/* `stored` says that rows were written, and not only judged. */
kingest_status ki_table_notes(const ki_table *table, bool stored, kingest_strings *notes,
                              kingest_error *err);
