#include "store/output.h"

#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"

static char *lock_path(const ki_output *output) {
    return ki_format("%s/lock", output->state);
}

kingest_status ki_output_open(ki_output *output, const char *folder, kingest_error *err) {
    *output = (ki_output){
        .folder = strdup(folder),
        .state = ki_format("%s/" KI_STATE_FOLDER, folder),
        .staging = ki_format("%s/" KI_STATE_FOLDER "/staging", folder),
        .ledger.path = ki_format("%s/" KI_STATE_FOLDER "/tables", folder),
        .made_folder = access(folder, F_OK) != 0,
    };
    if (!output->folder || !output->state || !output->staging || !output->ledger.path)
        return ki_out_of_memory(err);
    KI_TRY(ki_make_folders(output->state, 0777, err));
    KI_TRY(ki_open_taking(lock_path(output), O_RDWR | O_CREAT, &output->lock, err));
    /* A file system without locks fails in other ways, and is no reason to stop. */
    if (flock(output->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        (void)close(output->lock);
        return ki_fail(
            err, KINGEST_EDISK,
            "another kingest is writing to %s. Wait for it, or choose another folder with -o",
            folder);
    }
    output->locked = true;
    KI_TRY(ki_remove_tree(output->staging, err));
    KI_TRY(ki_make_folders(output->staging, 0777, err));
    return ki_ledger_load(&output->ledger, err);
}

void ki_output_close(ki_output *output) {
    if (output->locked) {
        /* Nothing here can lose data, and the next run clears what is left. */
        kingest_error ignored;
        (void)ki_remove_tree(output->staging, &ignored);
        char *lock = lock_path(output);
        if (lock && access(output->ledger.path, F_OK) != 0 && unlink(lock) == 0 &&
            rmdir(output->state) == 0 && output->made_folder)
            (void)rmdir(output->folder);
        free(lock);
        (void)close(output->lock);
    }
    ki_ledger_free(&output->ledger);
    free(output->folder);
    free(output->state);
    free(output->staging);
}

/* `file`, which is freed, is below the output folder. A missing file is no one else's. */
static kingest_status check_file(const ki_output *output, char *file, kingest_error *err) {
    char *path = file ? ki_format("%s/%s", output->folder, file) : NULL;
    struct stat info;
    kingest_status status = path ? KINGEST_OK : ki_out_of_memory(err);
    if (path && lstat(path, &info) == 0 && !ki_ledger_find(&output->ledger, file, &info))
        status = ki_fail(err, KINGEST_EUSAGE,
                         "%s is in the way: kingest did not write it, or it has changed since. "
                         "Move it, or choose another folder with -o",
                         path);
    free(path);
    free(file);
    return status;
}

static char *rejected_file(const char *table) {
    return ki_format(KI_REJECTED_FOLDER "/%s.jsonl", table);
}

kingest_status ki_output_check(const ki_output *output, const char *table, kingest_error *err) {
    KI_TRY(check_file(output, rejected_file(table), err));
    char *path = ki_format("%s/%s", output->folder, table);
    if (!path)
        return ki_out_of_memory(err);
    struct stat info;
    DIR *folder = lstat(path, &info) == 0 && S_ISDIR(info.st_mode) ? opendir(path) : NULL;
    free(path);
    if (!folder)
        return check_file(output, strdup(table), err);
    kingest_status status = KINGEST_OK;
    for (const struct dirent *entry; status == KINGEST_OK && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = check_file(output, ki_format("%s/%s", table, entry->d_name), err);
    (void)closedir(folder);
    return status;
}

bool ki_output_is(const ki_output *output, ki_span folder) {
    char path[PATH_MAX];
    struct stat ours, theirs;
    (void)snprintf(path, sizeof path, "%.*s", (int)folder.size, folder.data);
    return stat(path, &theirs) == 0 && stat(output->folder, &ours) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

bool ki_output_wrote(const ki_output *output, const char *file) {
    char path[PATH_MAX];
    struct stat info;
    (void)snprintf(path, sizeof path, "%s/%s", output->folder, file);
    return lstat(path, &info) == 0 && ki_ledger_find(&output->ledger, file, &info);
}

char *ki_output_staged_folder(const ki_output *output, size_t id) {
    return ki_format("%s/table-%zu", output->staging, id);
}

char *ki_output_staged_rejected(const ki_output *output, size_t id) {
    return ki_format("%s/rejected-%zu", output->staging, id);
}

/* Records the file as ours under the name `file`, then moves it. Frees all three. */
static kingest_status claim_and_move(ki_output *output, char *from, char *to, char *file,
                                     kingest_error *err) {
    struct stat info;
    kingest_status status = !from || !to || !file ? ki_out_of_memory(err)
                            : stat(from, &info) != 0
                                ? ki_fail_disk(err, "find", from)
                                : ki_ledger_add(&output->ledger, file, &info, 0, err);
    if (status == KINGEST_OK && rename(from, to) != 0)
        status = ki_fail_disk(err, "create", to);
    free(from);
    free(to);
    free(file);
    return status;
}

static kingest_status claim_parts(ki_output *output, char *staged, const char *table,
                                  kingest_error *err) {
    FTS *tree = fts_open((char *[]){staged, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!tree)
        return ki_fail_disk(err, "read", staged);
    kingest_status status = KINGEST_OK;
    for (const FTSENT *entry; status == KINGEST_OK && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F)
            status = claim_and_move(
                output, strdup(entry->fts_path), ki_format("%s.parquet", entry->fts_path),
                ki_format("%s%s.parquet", table, entry->fts_path + strlen(staged)), err);
    (void)fts_close(tree);
    return status;
}

/* Leaves any old folder in staging. */
static kingest_status swap_in(const char *staged, const char *place, kingest_error *err) {
    if (renameat2(AT_FDCWD, staged, AT_FDCWD, place, RENAME_EXCHANGE) == 0)
        return KINGEST_OK;
    char *aside = ki_format("%s.old", staged);
    if (!aside)
        return ki_out_of_memory(err);
    kingest_status status = KINGEST_OK;
    if ((rename(place, aside) != 0 && errno != ENOENT) || rename(staged, place) != 0) {
        status = ki_fail_disk(err, "create", place);
        (void)rename(aside, place);
    }
    free(aside);
    return status;
}

static kingest_status publish_rejected(ki_output *output, size_t id, const char *table,
                                       kingest_error *err) {
    char *staged = ki_output_staged_rejected(output, id);
    char *folder = ki_format("%s/" KI_REJECTED_FOLDER, output->folder);
    char *place = folder ? ki_format("%s/%s.jsonl", folder, table) : NULL;
    kingest_status status = staged && place ? KINGEST_OK : ki_out_of_memory(err);
    if (status == KINGEST_OK && access(staged, F_OK) == 0) {
        status = ki_make_folders(folder, 0777, err);
        if (status == KINGEST_OK)
            status =
                claim_and_move(output, strdup(staged), strdup(place), rejected_file(table), err);
    } else if (status == KINGEST_OK && unlink(place) == 0) {
        (void)rmdir(folder); /* if that was the last */
    }
    free(staged);
    free(folder);
    free(place);
    return status;
}

kingest_status ki_output_publish(ki_output *output, size_t id, const char *table,
                                 kingest_error *err) {
    char *staged = ki_output_staged_folder(output, id);
    char *place = ki_format("%s/%s", output->folder, table);
    kingest_status status =
        staged && place ? ki_output_check(output, table, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK)
        status = claim_parts(output, staged, table, err);
    if (status == KINGEST_OK)
        status = publish_rejected(output, id, table, err);
    if (status == KINGEST_OK)
        status = swap_in(staged, place, err);
    free(staged);
    free(place);
    return status;
}
