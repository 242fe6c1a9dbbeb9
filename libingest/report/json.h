/* report.json, schema.json and the list of members. */
#pragma once

#include "base/buffer.h"
#include "kingest/ingest.h"

typedef enum { KI_REPORT_JSON, KI_SCHEMA_JSON, KI_MEMBERS_JSON } ki_document;

/* What an earlier run wrote, whose tables stay unless the report replaces them. */
typedef struct {
    const char *text;   /* NULL for nothing */
    const char *folder; /* a table that is no longer in it is forgotten */
} ki_earlier;

void ki_append_json(ki_buffer *out, const kingest_report *report, ki_document document,
                    ki_earlier earlier);
/* Whether kingest wrote this report or schema, in a format that this version knows. */
bool ki_json_is_ours(const char *text);
