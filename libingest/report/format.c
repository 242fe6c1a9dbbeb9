/* The public ways to turn a report into text. */
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "report/code.h"
#include "report/json.h"

kingest_status kingest_report_format(const kingest_report *report, const char *format, char **text,
                                     kingest_error *err) {
    ki_buffer out = {0};
    if (strcmp(format, "report") == 0)
        ki_append_report_json(&out, report);
    else if (strcmp(format, "json") == 0)
        ki_append_schema_json(&out, report, NULL);
    else if (strcmp(format, "members") == 0)
        ki_append_members_json(&out, report);
    else if (!ki_append_code(&out, report, format))
        return ki_fail(err, KINGEST_EUSAGE,
                       "--format takes json, spark, pandas, polars or sql, not '%s'", format);
    *text = ki_buffer_take(&out);
    return *text ? KINGEST_OK : ki_out_of_memory(err);
}

kingest_status kingest_schema_save(const kingest_report *report, const char *path, bool force,
                                   kingest_error *err) {
    if (!force && access(path, F_OK) == 0)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s exists, and may hold your edits. --force overwrites it", path);
    char *text;
    KI_TRY(kingest_report_format(report, "json", &text, err));
    kingest_status status = ki_replace_file(path, text, strlen(text), 0666, err);
    free(text);
    return status;
}
