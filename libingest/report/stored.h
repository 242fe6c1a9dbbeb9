/* Reads a report.json or a schema.json that kingest wrote, a piece at a time. */
#pragma once

#include <cJSON.h>

#include "base/text.h"

#define KI_REPORT_FILE "report.json"

/* A number, true or false comes as a string that starts with this, so that no digit is lost. */
#define KI_BARE '\xFF'

typedef enum { KI_STORED_TABLE, KI_STORED_COLUMN, KI_STORED_LEVELS } ki_stored_level;

/* A table comes after its columns, and has a null for each. `text` is as the file spells it. */
typedef kingest_status ki_stored_visit(void *user, ki_stored_level level, const cJSON *object,
                                       ki_span text, kingest_error *err);

/* Appends the file to `text`, and visits its pieces. Sets *rest to all else, which the caller
 * deletes whatever the result. KINGEST_EUSAGE if the file is not kingest's, or is of a
 * format_version that this one does not know. */
kingest_status ki_stored_read(const char *path, ki_buffer *text, ki_stored_visit *visit, void *user,
                              cJSON **rest, kingest_error *err);

/* A string, or a bare word without its mark; NULL for anything else. */
const char *ki_stored_text(const cJSON *item);

#define ki_fail_foreign(err, path)                                                                 \
    ki_fail(err, KINGEST_EUSAGE, "%s is damaged, or is not one that kingest wrote", path)
