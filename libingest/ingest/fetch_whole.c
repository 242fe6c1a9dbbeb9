/* Saves a blob as one file, across as many runs as it takes. */
#include <inttypes.h>

#include "base/crc.h"
#include "base/files.h"
#include "base/text.h"
#include "ingest/fetch.h"
#include "source/http_blob.h"

/* The server's hash covers the whole file, so it must see the part that is on disk too. */
static kingest_status recall(ki_fetch *fetch, ki_draft *draft, kingest_error *err) {
    ki_blob *blob = fetch->input.blob;
    ki_watch_note(&fetch->watch, "%s: resuming at byte %" PRIu64 " of %" PRIu64, draft->path,
                  draft->size, blob->size);
    char piece[64 * KI_KIB];
    for (uint64_t at = 0; at < draft->size; at += sizeof piece) {
        size_t count = KI_MIN(sizeof piece, draft->size - at);
        KI_TRY(ki_watch_check(&fetch->watch, err));
        KI_TRY(ki_read_at(draft->fd, piece, count, at, draft->draft_path, err));
        ki_download_recall(blob, at, piece, count);
        draft->checksum = ki_crc32(draft->checksum, piece, count);
    }
    return KINGEST_OK;
}

static kingest_status complete(ki_fetch *fetch, ki_draft *draft, kingest_error *err) {
    ki_blob *blob = fetch->input.blob;
    if (draft->size > blob->size)
        return ki_fail(err, KINGEST_EDATA,
                       "%s: what an earlier run left is damaged. Run the command again",
                       draft->path);
    if (draft->size)
        KI_TRY(recall(fetch, draft, err));
    if (blob->size != KINGEST_UNKNOWN_SIZE)
        ki_watch_expect(&fetch->watch, (int64_t)(blob->size - draft->size));
    ki_watch_member(&fetch->watch, draft->path);
    ki_source *source;
    KI_TRY(blob->open(blob, draft->size, KINGEST_UNKNOWN_SIZE, &source, err));
    kingest_status status = ki_draft_append(draft, source, &fetch->watch, true, err);
    ki_source_free(source);
    return status == KINGEST_OK ? ki_draft_publish(fetch->extractor, draft, err) : status;
}

kingest_status ki_fetch_whole(ki_fetch *fetch, kingest_error *err) {
    const ki_blob *blob = fetch->input.blob;
    const char *path = fetch->alone ? fetch->alone : ki_base_name(blob->name);
    uint64_t size;
    KI_TRY(ki_extract_check(fetch->extractor, path, blob->identity, &size, err));
    if (size != KINGEST_UNKNOWN_SIZE) {
        ki_fetch_tell(fetch, (kingest_fetched){path, size, true});
        return KINGEST_OK;
    }
    bool resumable = blob->remote && blob->seekable;
    ki_draft draft;
    kingest_status status =
        ki_draft_open(fetch->extractor, path, blob->identity, resumable, &draft, err);
    if (status == KINGEST_OK)
        status = complete(fetch, &draft, err);
    if (status == KINGEST_OK)
        ki_fetch_tell(fetch, (kingest_fetched){path, draft.size, false});
    ki_draft_close(&draft, resumable && status != KINGEST_EDATA);
    return status;
}
