/* An extracted file is written in the state folder, and moved to its place once it is whole. */
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/files.h"
#include "base/sync.h"
#include "store/extractor.h"

#define PIECE_SIZE (256 * KI_KIB)
/* A file of this size is synced before it is moved. Smaller ones are synced together at the end,
 * since a flush for each would take longer than writing them. */
#define LARGE_FILE (8 * KI_MIB)

/* Drafts are named PATH-ORIGIN.part, by fingerprints. Those of other origins are of no more use. */
static void remove_older_drafts(const char *draft_path) {
    ki_buffer pattern = {0};
    ki_append_exact_glob(&pattern, draft_path);
    if (!pattern.failed)
        pattern.size = (size_t)(strrchr(ki_buffer_string(&pattern), '-') - pattern.data);
    ki_buffer_text(&pattern, "-*.part");
    glob_t found = {0};
    if (glob(ki_buffer_string(&pattern), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (strcmp(found.gl_pathv[i], draft_path) != 0)
                (void)unlink(found.gl_pathv[i]);
    globfree(&found);
    ki_buffer_free(&pattern);
}

kingest_status ki_draft_open(ki_extractor *extractor, const char *path, const char *origin,
                             bool resumable, ki_draft *out, kingest_error *err) {
    *out = (ki_draft){.path = path, .origin = origin, .fd = -1};
    KI_TRY(ki_extractor_make_state(extractor, err));
    out->draft_path = ki_format("%s/%016" PRIx64 "-%016" PRIx64 ".part", extractor->state,
                                ki_fingerprint(path), resumable ? ki_origin_seal(origin) : 0);
    if (!out->draft_path)
        return ki_out_of_memory(err);
    if (resumable)
        remove_older_drafts(out->draft_path);
    out->fd = open(out->draft_path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (out->fd < 0)
        return ki_fail_disk(err, "create", out->draft_path);
    if (!ki_lock(out->fd, out->draft_path, false)) {
        KI_TRY(ki_close(&out->fd, out->draft_path, err));
        return ki_fail(err, KINGEST_EDISK, "another kingest is writing %s/%s. Wait for it to end",
                       extractor->folder, path);
    }
    off_t size = lseek(out->fd, 0, SEEK_END);
    if (size > 0 && (!resumable || extractor->force))
        size = ftruncate(out->fd, 0);
    if (size < 0)
        return ki_fail_disk(err, "write", out->draft_path);
    out->size = (uint64_t)size;
    return KINGEST_OK;
}

kingest_status ki_draft_append(ki_draft *draft, ki_source *source, ki_watch *watch,
                               bool report_progress, kingest_error *err) {
    char *piece = malloc(PIECE_SIZE);
    kingest_status status = piece ? KINGEST_OK : ki_out_of_memory(err);
    while (status == KINGEST_OK && (status = ki_watch_check(watch, err)) == KINGEST_OK) {
        size_t got;
        status = source->read(source, piece, PIECE_SIZE, &got, err);
        if (status != KINGEST_OK || got == 0)
            break;
        status = ki_write_all(draft->fd, piece, got, draft->path, err);
        draft->checksum = ki_crc32(draft->checksum, piece, got);
        draft->size += got;
        if (draft->size % LARGE_FILE < got)
            ki_start_writeback(draft->fd);
        if (report_progress)
            ki_watch_advance(watch, got, 0);
    }
    free(piece);
    return status;
}

/* The ledger is told first, so that no file of ours is ever in place without its entry. */
static kingest_status move_into_place(ki_extractor *extractor, const ki_draft *draft,
                                      const ki_place *place, kingest_error *err) {
    if (draft->size >= LARGE_FILE)
        KI_TRY(ki_sync_file(draft->fd, draft->path, err));
    /* Closing a copy brings out a network disk's late write errors, and keeps the lock. */
    int copy = fcntl(draft->fd, F_DUPFD_CLOEXEC, 0);
    struct stat info;
    if (copy < 0 || close(copy) != 0 || fstat(draft->fd, &info) != 0)
        return ki_fail_disk(err, "write", draft->path);
    KI_TRY(ki_extractor_make_way(extractor, place, draft->path, err));
    KI_TRY(ki_extractor_claim(extractor, draft, &info, err));
    if (renameat(AT_FDCWD, draft->draft_path, place->parent, place->name) != 0)
        return ki_fail_disk(err, "create", draft->path);
    return KINGEST_OK;
}

/* The file, and each folder on the way to it. */
static kingest_status sync_later(ki_extractor *extractor, const char *path, kingest_error *err) {
    char *full = ki_format("%s/%s/", extractor->folder, path);
    kingest_status status = full ? KINGEST_OK : ki_out_of_memory(err);
    for (char *slash;
         status == KINGEST_OK && (slash = strrchr(full + strlen(extractor->folder), '/'));) {
        *slash = '\0';
        status = ki_sync_later(extractor->unsynced, full, err);
    }
    free(full);
    return status;
}

kingest_status ki_draft_publish(ki_extractor *extractor, ki_draft *draft, kingest_error *err) {
    ki_place place;
    KI_TRY(ki_confine(extractor->folder, draft->path, true, &place, err));
    kingest_status status = move_into_place(extractor, draft, &place, err);
    (void)close(place.parent);
    KI_TRY(status);
    KI_TRY(ki_close(&draft->fd, draft->path, err));
    return sync_later(extractor, draft->path, err);
}

void ki_draft_close(ki_draft *draft, bool keep) {
    if (draft->fd >= 0 && !keep)
        (void)unlink(draft->draft_path);
    if (draft->fd >= 0)
        (void)close(draft->fd);
    free(draft->draft_path);
}

kingest_status ki_extract(ki_extractor *extractor, const char *path, const char *origin,
                          ki_source *source, ki_watch *watch, uint64_t *size, kingest_error *err) {
    ki_draft draft;
    kingest_status status = ki_draft_open(extractor, path, origin, false, &draft, err);
    if (status == KINGEST_OK)
        status = ki_draft_append(&draft, source, watch, false, err);
    if (status == KINGEST_OK)
        status = ki_draft_publish(extractor, &draft, err);
    *size = draft.size;
    ki_draft_close(&draft, false);
    return status;
}
