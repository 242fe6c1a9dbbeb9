/* OUT/report.json, report.html and schema.json, which also keep the tables of earlier runs. */
#pragma once

#include "base/map.h"
#include "kingest/report.h"
#include "store/output.h"

/* Zero is closed. */
typedef struct {
    ki_output *output;
    kingest_report *earlier; /* only the tables whose folders still stand; NULL if it has none */
    ki_map positions;        /* of those, + 1 */
    ki_buffer schema;        /* the earlier text, which the user may have edited */
    ki_span *edited;         /* each earlier table's part of it */
    bool outdated;           /* so they are written anew */
} ki_documents;

/* KINGEST_EUSAGE if a name is taken by a file that this kingest did not write. Call
 * ki_documents_close() whatever the result. */
kingest_status ki_documents_open(ki_documents *documents, ki_output *output, kingest_error *err);
void ki_documents_close(ki_documents *documents);

/* An earlier run's table, or NULL. */
const kingest_table *ki_documents_find(const ki_documents *documents, const char *name);
/* Moves a table that was found to the end of the report's, as up to date. */
kingest_status ki_documents_keep(ki_documents *documents, const char *name, kingest_report *report,
                                 kingest_error *err);

/* Adds the notes that compare all the folder's tables to the report, and the documents to the
 * output's next commit, unless they would say nothing new. */
kingest_status ki_documents_stage(ki_documents *documents, kingest_report *report,
                                  kingest_error *err);

bool ki_is_document(const char *name);
