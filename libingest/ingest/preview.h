/* A mistyped column should cost a glance at the headers, and not a whole download. */
#pragma once

#include "ingest/run.h"

/* Reads headers until every flag has found its column. KINGEST_EUSAGE if one surely never will. */
kingest_status ki_preview_flags(ki_run *run, kingest_error *err);
