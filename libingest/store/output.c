#include "store/output.h"

#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "store/publish.h"

/* Stage tasks end by themselves, and a scheduler may leave duplicates running when it moves on. */
static kingest_status lock_after_tasks(ki_output *output, kingest_error *err) {
    for (bool told = false;; told = true) {
        output->locked = ki_lock(output->lock, output->lock_path, output->shared);
        if (output->locked || !ki_lock(output->lock, output->lock_path, true))
            return KINGEST_OK;
        (void)flock(output->lock, LOCK_UN);
        if (!told)
            ki_watch_note(output->watch, "waiting for the stage tasks in %s to end",
                          output->folder);
        KI_TRY(ki_watch_check(output->watch, err));
        (void)poll(NULL, 0, 20);
    }
}

static kingest_status lock_folder(ki_output *output, kingest_error *err) {
    KI_TRY(ki_make_folders(output->folder, 0777, err));
    KI_TRY(ki_make_own_folder(output->state, err));
    KI_TRY(ki_open_taking(strdup(output->lock_path), O_RDWR | O_CREAT | O_NOFOLLOW, &output->lock,
                          err));
    kingest_status status = lock_after_tasks(output, err);
    if (output->locked)
        return KINGEST_OK;
    (void)close(output->lock);
    KI_TRY(status);
    return ki_fail(
        err, KINGEST_EDISK,
        "another kingest is writing to %s. Wait for it, or choose another folder with -o",
        output->folder);
}

/* The name is drawn at random, since runs on other machines may have our process id. */
static kingest_status make_private_staging(ki_output *output, const char *common,
                                           kingest_error *err) {
    KI_TRY(ki_make_own_folder(common, err));
    char *path = ki_format("%s/XXXXXX", common);
    output->staging = path ? mkdtemp(path) : NULL;
    if (output->staging)
        return KINGEST_OK;
    kingest_status status = ki_fail_disk(err, "create a folder in", common);
    free(path);
    return status;
}

static kingest_status make_staging(ki_output *output, kingest_error *err) {
    char *common = ki_format("%s/staging", output->state);
    if (!common)
        return ki_out_of_memory(err);
    if (output->shared) {
        kingest_status status = make_private_staging(output, common, err);
        free(common);
        return status;
    }
    output->staging = common;
    KI_TRY(ki_remove_tree(common, err));
    return ki_make_own_folder(common, err);
}

kingest_status ki_output_open(ki_output *output, const char *folder, bool shared, ki_watch *watch,
                              kingest_error *err) {
    if (!*folder)
        return ki_fail(err, KINGEST_EUSAGE, "the output folder's name is empty");
    *output = (ki_output){
        .folder = strdup(folder),
        .state = ki_format("%s/" KI_STATE_FOLDER, folder),
        .rejected = ki_format("%s/" KI_REJECTED_FOLDER, folder),
        .lock_path = ki_format("%s/" KI_STATE_FOLDER "/lock", folder),
        .ledger_path = ki_format("%s/" KI_STATE_FOLDER "/ledger", folder),
        .watch = watch,
        .shared = shared,
        .made_folder = access(folder, F_OK) != 0,
    };
    if (!output->folder || !output->state || !output->rejected || !output->lock_path ||
        !output->ledger_path)
        return ki_out_of_memory(err);
    KI_TRY(lock_folder(output, err));
    KI_TRY(make_staging(output, err));
    return ki_ledger_load(&output->ledger, output->ledger_path, err);
}

/* Nothing here can lose data, and the next run does what is left undone. */
static void tidy(const ki_output *output) {
    kingest_error ignored;
    if (output->staging)
        (void)ki_remove_tree(output->staging, &ignored);
    if (output->shared)
        return;
    ki_span ledger = ki_ledger_bytes(&output->ledger);
    if (output->retimed)
        (void)ki_replace_file(output->ledger_path, ledger.data, ledger.size, 0666, &ignored);
    if (access(output->ledger_path, F_OK) != 0 && unlink(output->lock_path) == 0 &&
        rmdir(output->state) == 0 && output->made_folder)
        (void)rmdir(output->folder);
}

void ki_output_close(ki_output *output) {
    ki_pending_drop(output);
    if (output->locked) {
        tidy(output);
        (void)close(output->lock);
    }
    free(output->ledger.entries);
    free(output->folder);
    free(output->state);
    free(output->staging);
    free(output->rejected);
    free(output->lock_path);
    free(output->ledger_path);
}

bool ki_output_is(const ki_output *output, ki_span folder) {
    char path[PATH_MAX];
    struct stat ours, theirs;
    (void)snprintf(path, sizeof path, "%.*s", (int)folder.size, folder.data);
    return stat(path, &theirs) == 0 && stat(output->folder, &ours) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

char *ki_output_staged_folder(const ki_output *output, size_t id) {
    return ki_format("%s/" KI_READY "table-%zu", output->staging, id);
}

char *ki_output_staged_rejected(const ki_output *output, size_t id) {
    return ki_format("%s/" KI_READY "rejected-%zu", output->staging, id);
}
