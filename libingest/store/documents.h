/* OUT/report.json and OUT/schema.json, which also keep the tables of earlier runs. */
#pragma once

#include "kingest/ingest.h"
#include "store/output.h"

/* KINGEST_EUSAGE if either name is taken by a file that kingest did not write. */
kingest_status ki_documents_check(const ki_output *output, kingest_error *err);
/* Two steps, so that a full disk shows before any table is published. */
kingest_status ki_documents_stage(const ki_output *output, const kingest_report *report,
                                  kingest_error *err);
kingest_status ki_documents_publish(const ki_output *output, kingest_error *err);
