/* What a user should know about how a table was read, and the flag that changes it. */
#pragma once

#include "base/listing.h"
#include "ingest/table.h"

/* `stored` says that rows were written, and not only judged. */
kingest_status ki_table_notes(const ki_table *table, bool stored, kingest_strings *notes,
                              kingest_error *err);
/* Which tables a flag leaves alone. These belong to the run, as such a table may be up to date. */
kingest_status ki_plan_notes(const ki_plan *plan, kingest_strings *notes, kingest_error *err);
