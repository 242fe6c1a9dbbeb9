#include "store/documents.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "report/json.h"

static const char *const names[] = {
    [KI_REPORT_JSON] = "report.json", [KI_SCHEMA_JSON] = "schema.json"};

typedef enum { CHECK, STAGE, PUBLISH } step;

static kingest_status take_step(step what, const char *path, const char *staged,
                                ki_document document, const ki_output *output,
                                const kingest_report *report, kingest_error *err) {
    if (what == PUBLISH)
        return rename(staged, path) == 0 ? KINGEST_OK : ki_fail_disk(err, "write", path);
    ki_buffer earlier = {0}, text = {0};
    bool exists = access(path, F_OK) == 0;
    kingest_status status = exists ? ki_read_file(path, 1024 * KI_MIB, &earlier, err) : KINGEST_OK;
    if (status == KINGEST_OK && exists && !ki_json_is_ours(ki_buffer_string(&earlier)))
        status = ki_fail(err, KINGEST_EUSAGE,
                         "%s is in the way: it is not one that this kingest "
                         "wrote. Move it, or choose another folder with -o",
                         path);
    if (status == KINGEST_OK && what == STAGE) {
        ki_append_json(&text, report, document, (ki_earlier){earlier.data, output->folder});
        status = text.failed ? ki_out_of_memory(err)
                             : ki_replace_file(staged, text.data, text.size, 0666, err);
    }
    ki_buffer_free(&earlier);
    ki_buffer_free(&text);
    return status;
}

static kingest_status for_both(step what, const ki_output *output, const kingest_report *report,
                               kingest_error *err) {
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < KI_COUNT(names) && status == KINGEST_OK; i++) {
        char *path = ki_format("%s/%s", output->folder, names[i]);
        char *staged = ki_format("%s/%s", output->staging, names[i]);
        status = path && staged ? take_step(what, path, staged, (ki_document)i, output, report, err)
                                : ki_out_of_memory(err);
        free(path);
        free(staged);
    }
    return status;
}

kingest_status ki_documents_check(const ki_output *output, kingest_error *err) {
    return for_both(CHECK, output, NULL, err);
}

kingest_status ki_documents_stage(const ki_output *output, const kingest_report *report,
                                  kingest_error *err) {
    return for_both(STAGE, output, report, err);
}

kingest_status ki_documents_publish(const ki_output *output, kingest_error *err) {
    return for_both(PUBLISH, output, NULL, err);
}
