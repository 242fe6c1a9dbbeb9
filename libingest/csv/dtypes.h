/* A schema as a CSV of column names and pandas types, such as some competitions ship. */
#pragma once

#include "schema/file.h"

kingest_status ki_dtypes_parse(ki_schema *schema, const char *text, const char *path,
                               kingest_error *err);
