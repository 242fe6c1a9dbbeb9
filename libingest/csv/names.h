/* Column names that every Parquet reader takes: not empty, and unique ignoring case. */
#pragma once

#include "csv/sample.h"

/* From `given` if there are any, else from a record of `header` unless that is NULL. */
kingest_status ki_name_columns(ki_sample *header, size_t record, kingest_strings given,
                               size_t columns, kingest_strings *out, kingest_error *err);
