#include "base/sync.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"

/* Each fsync() waits for a flush of the disk's cache. One syncfs() replaces any number of them, but
 * also waits for what other programs have written, which may be far more. */
#define MOST_SYNCED_SINGLY 64

static int start_writeback(int fd) {
    (void)sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE); /* the sync reports any failure */
    return 0;
}

void ki_start_writeback(int fd) {
    start_writeback(fd);
}

/* Some file systems cannot sync, or cannot sync a folder. */
static kingest_status judge_sync(int result, const char *path, kingest_error *err) {
    bool failed = result != 0 && errno != EINVAL && errno != ENOSYS && errno != ENOTSUP;
    return failed ? ki_fail_disk(err, "write", path) : KINGEST_OK;
}

kingest_status ki_sync_file(int fd, const char *path, kingest_error *err) {
    return judge_sync(fsync(fd), path, err);
}

static kingest_status sync_path(int (*sync_call)(int), const char *path, kingest_error *err) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) /* a folder may let us write and not read */
        return errno == EACCES ? KINGEST_OK : ki_fail_disk(err, "open", path);
    kingest_status status = judge_sync(sync_call(fd), path, err);
    (void)close(fd); /* read only */
    return status;
}

kingest_status ki_sync_paths(kingest_strings paths, kingest_error *err) {
    if (paths.count > MOST_SYNCED_SINGLY)
        return sync_path(syncfs, paths.items[0], err);
    /* The disk then writes them side by side, and a journal takes them in one go. */
    for (size_t i = 1; i < paths.count; i++)
        KI_TRY(sync_path(start_writeback, paths.items[i], err));
    for (size_t i = 0; i < paths.count; i++)
        KI_TRY(sync_path(fsync, paths.items[i], err));
    return KINGEST_OK;
}

kingest_status ki_sync_later(kingest_strings *paths, const char *path, kingest_error *err) {
    for (size_t i = 0; i < paths->count; i++)
        if (paths->count > MOST_SYNCED_SINGLY || strcmp(paths->items[i], path) == 0)
            return KINGEST_OK;
    return ki_strings_add(paths, err, "%s", path);
}
