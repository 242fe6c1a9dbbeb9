#include "store/extractor.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/sync.h"

/* A kill can come between the entry for a new file and its taking the old one's place. */
#define ENTRIES_FOR_A_FILE 2

static kingest_status refuse_link(const char *folder, kingest_error *err) {
    struct stat info;
    return lstat(folder, &info) == 0 ? ki_make_own_folder(folder, err) : KINGEST_OK;
}

/* Several fetches may write to one folder, so this ledger is appended to, and thinned here. */
static kingest_status load_ledger(ki_extractor *extractor, kingest_error *err) {
    ki_ledger *ledger = &extractor->ledger;
    KI_TRY(refuse_link(extractor->states, err));
    KI_TRY(refuse_link(extractor->state, err));
    KI_TRY(ki_ledger_load(ledger, extractor->ledger_path, err));
    size_t written = ledger->count;
    ki_ledger_sort(ledger, ENTRIES_FOR_A_FILE);
    ki_span bytes = ki_ledger_bytes(ledger);
    if (written <= 2 * ledger->count)
        return KINGEST_OK;
    return ki_replace_file(extractor->ledger_path, bytes.data, bytes.size, 0666, err);
}

/* Takes `settings.folder`. `name` is that of our folder among the states of `root`. */
static kingest_status open_extractor(ki_extractor settings, const char *root, const char *name,
                                     ki_extractor **out, kingest_error *err) {
    ki_extractor *extractor = malloc(sizeof *extractor);
    if (!extractor) {
        free(settings.folder);
        return ki_out_of_memory(err);
    }
    *extractor = settings;
    extractor->states = ki_format("%s/" KI_STATE_FOLDER, root);
    extractor->state = ki_format("%s/" KI_STATE_FOLDER "/%s", root, name);
    extractor->ledger_path = ki_format("%s/" KI_STATE_FOLDER "/%s/ledger", root, name);
    if (!extractor->unsynced)
        extractor->unsynced = &extractor->own_unsynced;
    bool allocated =
        extractor->folder && extractor->states && extractor->state && extractor->ledger_path;
    kingest_status status = allocated ? load_ledger(extractor, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK && !extractor->for_fetch)
        status = refuse_link(extractor->folder, err);
    if (status == KINGEST_OK)
        *out = extractor;
    else
        ki_extractor_free(extractor);
    return status;
}

kingest_status ki_extractor_for_fetch(const char *folder, bool force, ki_watch *watch,
                                      ki_extractor **out, kingest_error *err) {
    ki_extractor settings = {
        .folder = strdup(folder), .watch = watch, .for_fetch = true, .force = force};
    return open_extractor(settings, folder, "fetch", out, err);
}

kingest_status ki_extractor_for_output(ki_output *output, ki_extractor **out, kingest_error *err) {
    ki_extractor settings = {.folder = ki_format("%s/" KI_FILES_FOLDER, output->folder),
                             .watch = output->watch,
                             .unsynced = &output->pending.unsynced};
    return open_extractor(settings, output->folder, KI_FILES_FOLDER, out, err);
}

kingest_status ki_extractor_sync(ki_extractor *extractor, kingest_error *err) {
    return ki_sync_paths(*extractor->unsynced, err);
}

void ki_extractor_free(ki_extractor *extractor) {
    if (!extractor)
        return;
    ki_strings_free(&extractor->own_unsynced);
    free(extractor->ledger.entries);
    free(extractor->folder);
    free(extractor->states);
    free(extractor->state);
    free(extractor->ledger_path);
    free(extractor);
}

kingest_status ki_extractor_make_state(ki_extractor *extractor, kingest_error *err) {
    if (!extractor->has_state)
        KI_TRY(ki_make_folders(extractor->state, 0777, err));
    extractor->has_state = true;
    return KINGEST_OK;
}

static kingest_status append_entry(ki_extractor *extractor, ki_ledger_entry entry,
                                   kingest_error *err) {
    const char *path = extractor->ledger_path;
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    entry.group = ki_nanoseconds(now);
    int fd;
    KI_TRY(ki_open_taking(strdup(path), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, &fd, err));
    kingest_status status = ki_write_all(fd, &entry, sizeof entry, path, err);
    return ki_close(&fd, path, err) == KINGEST_OK ? status : KINGEST_EDISK;
}

/* The move that follows changes the file's ctime, so the entry has none. */
kingest_status ki_extractor_claim(ki_extractor *extractor, const ki_draft *draft,
                                  const struct stat *info, kingest_error *err) {
    ki_ledger_entry entry = {.path = ki_fingerprint(draft->path),
                             .seal = ki_origin_seal(draft->origin),
                             .size = draft->size,
                             .checksum = draft->checksum,
                             .mtime = ki_nanoseconds(info->st_mtim)};
    KI_TRY(append_entry(extractor, entry, err));
    return ki_sync_later(extractor->unsynced, extractor->ledger_path, err);
}

/* What is in a file's place. */
typedef struct {
    bool theirs;
    const ki_ledger_entry *ours; /* if it is just as kingest wrote it */
} occupant;

static kingest_status identify(ki_extractor *extractor, const char *path, const struct stat *info,
                               occupant *out, kingest_error *err) {
    ki_ledger_entry *first = ki_ledger_find(&extractor->ledger, path);
    const ki_ledger_entry *end = extractor->ledger.entries + extractor->ledger.count;
    char *full = ki_format("%s/%s", extractor->folder, path);
    if (!full)
        return ki_out_of_memory(err);
    bool retimed = false;
    for (ki_ledger_entry *entry = first; entry && entry < end && entry->path == first->path;
         entry++)
        if (!out->ours && ki_ledger_holds(entry, full, info, extractor->watch, &retimed))
            out->ours = entry;
    free(full);
    KI_TRY(ki_watch_check(extractor->watch, err));
    /* A power cut before the sync can leave one of ours empty. */
    out->theirs = !out->ours && !(first && S_ISREG(info->st_mode) && !info->st_size);
    return out->ours && retimed ? append_entry(extractor, *out->ours, err) : KINGEST_OK;
}

static kingest_status judge_place(ki_extractor *extractor, const ki_place *place, const char *path,
                                  occupant *out, kingest_error *err) {
    struct stat info;
    *out = (occupant){0};
    if (place->parent < 0)
        return KINGEST_OK;
    if (fstatat(place->parent, place->name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? KINGEST_OK : ki_fail_disk(err, "look at", path);
    if (S_ISDIR(info.st_mode))
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s/%s is a folder, so the file of that name was not written. Move it, or "
                       "choose another output folder",
                       extractor->folder, path);
    KI_TRY(identify(extractor, path, &info, out, err));
    if (!out->theirs || extractor->force)
        return KINGEST_OK;
    return ki_fail(err, KINGEST_EUSAGE,
                   "%s/%s was left as it is: kingest did not write it, or it has been changed "
                   "since. Move it, or %s",
                   extractor->folder, path,
                   extractor->for_fetch ? "pass --force to have it renamed"
                                        : "choose another folder with -o");
}

kingest_status ki_extract_check(ki_extractor *extractor, const char *path, const char *origin,
                                uint64_t *size, kingest_error *err) {
    ki_place place;
    occupant found;
    KI_TRY(ki_confine(extractor->folder, path, false, &place, err));
    kingest_status status = judge_place(extractor, &place, path, &found, err);
    if (place.parent >= 0)
        (void)close(place.parent);
    bool current =
        found.ours && origin && !extractor->force && found.ours->seal == ki_origin_seal(origin);
    *size = current ? found.ours->size : KINGEST_UNKNOWN_SIZE;
    return status;
}

kingest_status ki_extractor_make_way(ki_extractor *extractor, const ki_place *place,
                                     const char *path, kingest_error *err) {
    occupant found;
    KI_TRY(judge_place(extractor, place, path, &found, err));
    /* Its entry must stay among the latest, however many successors fail to take its place. */
    if (!found.theirs)
        return found.ours ? append_entry(extractor, *found.ours, err) : KINGEST_OK;
    char backup[NAME_MAX + 32];
    int length = snprintf(backup, sizeof backup, "%s.bak", place->name);
    struct stat info;
    for (unsigned n = 2; fstatat(place->parent, backup, &info, AT_SYMLINK_NOFOLLOW) == 0; n++)
        snprintf(backup + length, sizeof backup - (size_t)length, "%u", n);
    if (renameat(place->parent, place->name, place->parent, backup) != 0)
        return ki_fail_disk(err, "rename", path);
    ki_watch_note(extractor->watch, "%s/%s was not as kingest wrote it, so it is kept as %s",
                  extractor->folder, path, backup);
    return KINGEST_OK;
}
