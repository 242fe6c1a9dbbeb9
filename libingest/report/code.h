/* A schema as code to paste. */
#pragma once

#include "base/buffer.h"
#include "kingest/ingest.h"

/* False if `name` is none of spark, pandas, polars and sql. */
bool ki_append_code(ki_buffer *out, const kingest_report *report, const char *name);
