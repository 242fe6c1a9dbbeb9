#include "store/extract.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "store/confine.h"
#include "store/ledger.h"

#define PIECE_SIZE (256 * KI_KIB)

struct ki_extractor {
    char *folder;
    char *state;
    bool force;
    ki_ledger ledger;
    bool has_state; /* that folder exists */
};

kingest_status ki_extractor_open(const char *folder, const char *state, bool force,
                                 ki_extractor **out, kingest_error *err) {
    ki_extractor *extractor = malloc(sizeof *extractor);
    if (!extractor)
        return ki_out_of_memory(err);
    *extractor = (ki_extractor){
        .folder = strdup(folder),
        .state = strdup(state),
        .force = force,
        .ledger.path = ki_format("%s/written", state),
    };
    bool allocated = extractor->folder && extractor->state && extractor->ledger.path;
    kingest_status status =
        allocated ? ki_ledger_load(&extractor->ledger, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK)
        *out = extractor;
    else
        ki_extractor_free(extractor);
    return status;
}

void ki_extractor_free(ki_extractor *extractor) {
    if (!extractor)
        return;
    ki_ledger_free(&extractor->ledger);
    free(extractor->folder);
    free(extractor->state);
    free(extractor);
}

static uint64_t fingerprint_origin(const char *origin) {
    return origin ? ki_fingerprint(origin) : 0;
}

static kingest_status judge_place(const ki_extractor *extractor, const ki_place *place,
                                  const char *path, const char *origin, uint64_t *size,
                                  kingest_error *err) {
    struct stat info;
    *size = KINGEST_UNKNOWN_SIZE;
    if (place->parent < 0)
        return KINGEST_OK;
    if (fstatat(place->parent, place->name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? KINGEST_OK : ki_fail_disk(err, "look at", path);
    if (S_ISDIR(info.st_mode))
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s/%s is a folder, so the file of that name was not written. Move it, or "
                       "choose another output folder",
                       extractor->folder, path);
    if (extractor->force)
        return KINGEST_OK;
    const ki_ledger_entry *entry = ki_ledger_find(&extractor->ledger, path, &info);
    if (!entry)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s/%s was left as it is: kingest did not write it, or it has been changed "
                       "since. Pass --force to overwrite it",
                       extractor->folder, path);
    if (origin && entry->origin == fingerprint_origin(origin))
        *size = (uint64_t)info.st_size;
    return KINGEST_OK;
}

kingest_status ki_extract_check(ki_extractor *extractor, const char *path, const char *origin,
                                uint64_t *size, kingest_error *err) {
    ki_place place;
    KI_TRY(ki_confine(extractor->folder, path, false, &place, err));
    kingest_status status = judge_place(extractor, &place, path, origin, size, err);
    if (place.parent >= 0)
        (void)close(place.parent);
    return status;
}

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
    if (!extractor->has_state)
        KI_TRY(ki_make_folders(extractor->state, 0777, err));
    extractor->has_state = true;
    out->draft_path = ki_format("%s/%016" PRIx64 "-%016" PRIx64 ".part", extractor->state,
                                ki_fingerprint(path), resumable ? fingerprint_origin(origin) : 0);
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
        draft->size += got;
        if (report_progress)
            ki_watch_advance(watch, got, 0);
    }
    free(piece);
    return status;
}

/* The ledger is told first, so that no file of ours is ever in place without its entry. */
static kingest_status move_into_place(ki_extractor *extractor, const ki_draft *draft,
                                      const ki_place *place, kingest_error *err) {
    uint64_t size;
    KI_TRY(judge_place(extractor, place, draft->path, draft->origin, &size, err));
    /* Closing a copy brings out a network disk's late write errors, and keeps the lock. */
    int copy = fcntl(draft->fd, F_DUPFD_CLOEXEC, 0);
    struct stat info;
    if (copy < 0 || close(copy) != 0 || fstat(draft->fd, &info) != 0)
        return ki_fail_disk(err, "write", draft->path);
    KI_TRY(ki_ledger_add(&extractor->ledger, draft->path, &info, fingerprint_origin(draft->origin),
                         err));
    if (renameat(AT_FDCWD, draft->draft_path, place->parent, place->name) != 0)
        return ki_fail_disk(err, "create", draft->path);
    return KINGEST_OK;
}

kingest_status ki_draft_publish(ki_extractor *extractor, ki_draft *draft, kingest_error *err) {
    ki_place place;
    KI_TRY(ki_confine(extractor->folder, draft->path, true, &place, err));
    kingest_status status = move_into_place(extractor, draft, &place, err);
    (void)close(place.parent);
    return status == KINGEST_OK ? ki_close(&draft->fd, draft->path, err) : status;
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
