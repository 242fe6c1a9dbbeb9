/* Writes files whose paths come from outside under one folder. Each is whole or absent, none lands
 * outside the folder, by ".." or through a link, and no one else's file is overwritten. */
#pragma once

#include "source/source.h"
#include "store/output.h"

typedef struct ki_extractor ki_extractor;

/* Writes in `folder` itself, which is created when first needed. With `force` no file counts as up
 * to date, and someone else's is renamed to NAME.bak. */
kingest_status ki_extractor_for_fetch(const char *folder, bool force, ki_watch *watch,
                                      ki_extractor **out, kingest_error *err);
/* Writes in the output's folder for copied members. The output's commit syncs them. */
kingest_status ki_extractor_for_output(ki_output *output, ki_extractor **out, kingest_error *err);
/* Waits until what a fetch has written is on the disk. */
kingest_status ki_extractor_sync(ki_extractor *extractor, kingest_error *err);
void ki_extractor_free(ki_extractor *extractor);

/* An `origin` is the identity of the blob that a file comes from, or NULL if it has none.
 *
 * Two failures concern one path alone, so a caller may go on with others: KINGEST_EDATA for a path
 * that would leave the folder, and KINGEST_EUSAGE where something else is in the way. */

/* Writes nothing. *size is that of the file if it is up to date, else KINGEST_UNKNOWN_SIZE. */
kingest_status ki_extract_check(ki_extractor *extractor, const char *path, const char *origin,
                                uint64_t *size, kingest_error *err);
/* Writes all of `source`. Its errors come back as they are. */
kingest_status ki_extract(ki_extractor *extractor, const char *path, const char *origin,
                          ki_source *source, ki_watch *watch, uint64_t *size, kingest_error *err);

/* The steps of ki_extract(), for a caller that can resume. */
typedef struct {
    const char *path; /* borrowed */
    const char *origin;
    char *draft_path;
    int fd;
    uint32_t checksum; /* of `size` bytes; whoever resumes a draft must take that of its start */
    uint64_t size;     /* at first, what an earlier run left of the same path and origin */
} ki_draft;

/* `force` starts even a resumable draft anew. Call ki_draft_close() whatever the result. */
kingest_status ki_draft_open(ki_extractor *extractor, const char *path, const char *origin,
                             bool resumable, ki_draft *out, kingest_error *err);
kingest_status ki_draft_append(ki_draft *draft, ki_source *source, ki_watch *watch,
                               bool report_progress, kingest_error *err);
kingest_status ki_draft_publish(ki_extractor *extractor, ki_draft *draft, kingest_error *err);
/* An unpublished draft is removed unless `keep`. */
void ki_draft_close(ki_draft *draft, bool keep);
