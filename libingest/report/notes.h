/* What a competitor wants to know on the first day. */
#pragma once

#include "kingest/report.h"

/* Adds the empty and the constant columns, and the likely ids, to the table's notes. */
kingest_status ki_notes_of_profile(kingest_table *table, kingest_error *err);
/* Adds the likely targets, names that nearly match, and shared columns whose types differ. */
kingest_status ki_notes_across(const kingest_table *tables, size_t count, kingest_strings *notes,
                               kingest_error *err);
