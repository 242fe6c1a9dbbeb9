/* report.json, schema.json and the list of members. */
#pragma once

#include "column/type.h"
#include "kingest/report.h"

void ki_append_report_json(ki_buffer *out, const kingest_report *report);
/* `edited` is NULL, or has for each table the text to keep in its place; no data for none. */
void ki_append_schema_json(ki_buffer *out, const kingest_report *report, const ki_span *edited);
void ki_append_members_json(ki_buffer *out, const kingest_report *report);

/* Whether a value is written without quotes. */
bool ki_json_is_bare(ki_type type, const char *text);
