#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/sync.h"
#include "base/text.h"

kingest_status ki_open_taking(char *path, int flags, int *fd, kingest_error *err) {
    *fd = path ? open(path, flags | O_CLOEXEC, 0666) : -1;
    kingest_status status = !path     ? ki_out_of_memory(err)
                            : *fd < 0 ? ki_fail_disk(err, flags & O_CREAT ? "create" : "open", path)
                                      : KINGEST_OK;
    free(path);
    return status;
}

kingest_status ki_write_all(int fd, const void *bytes, size_t count, const char *path,
                            kingest_error *err) {
    for (size_t done = 0; done < count;) {
        ssize_t written = write(fd, (const char *)bytes + done, count - done);
        if (written < 0 && errno != EINTR)
            return ki_fail_disk(err, "write", path);
        done += written > 0 ? (size_t)written : 0;
    }
    return KINGEST_OK;
}

kingest_status ki_read_at(int fd, void *bytes, size_t count, uint64_t offset, const char *path,
                          kingest_error *err) {
    for (size_t done = 0; done < count;) {
        ssize_t got = pread(fd, (char *)bytes + done, count - done, (off_t)(offset + done));
        if (got == 0)
            return ki_fail(err, KINGEST_EDISK, "%s is shorter than it was", path);
        if (got < 0 && errno != EINTR)
            return ki_fail_disk(err, "read", path);
        done += got > 0 ? (size_t)got : 0;
    }
    return KINGEST_OK;
}

void ki_written_add(ki_written *written, const void *bytes, size_t count) {
    *written = (ki_written){written->size + count, ki_crc32((uint32_t)written->crc, bytes, count)};
}

kingest_status ki_append_to(int fd, ki_written *written, const void *bytes, size_t count,
                            const char *path, kingest_error *err) {
    ki_written_add(written, bytes, count);
    return ki_write_all(fd, bytes, count, path, err);
}

kingest_status ki_copy_range(int from, uint64_t offset, uint64_t count, int to, ki_written *written,
                             const char *path, kingest_error *err) {
    char piece[64 * KI_KIB];
    for (uint64_t done = 0; done < count; done += sizeof piece) {
        size_t size = KI_MIN(sizeof piece, count - done);
        KI_TRY(ki_read_at(from, piece, size, offset + done, path, err));
        KI_TRY(ki_append_to(to, written, piece, size, path, err));
    }
    return KINGEST_OK;
}

kingest_status ki_close(int *fd, const char *path, kingest_error *err) {
    int result = *fd < 0 ? 0 : close(*fd);
    *fd = -1;
    return result ? ki_fail_disk(err, "close", path) : KINGEST_OK;
}

bool ki_lock(int fd, const char *path, bool shared) {
    if (flock(fd, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    struct stat locked, named;
    return fstat(fd, &locked) == 0 && lstat(path, &named) == 0 && locked.st_ino == named.st_ino;
}

kingest_status ki_read_file(const char *path, size_t limit, ki_buffer *out, kingest_error *err) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ki_fail(err, KINGEST_EUSAGE, "cannot open %s: %s", path, strerror(errno));
    char piece[8192];
    size_t total = 0;
    for (size_t got; total <= limit && (got = fread(piece, 1, sizeof piece, file)); total += got)
        ki_buffer_append(out, piece, got);
    kingest_status status = ki_buffer_check(out, err);
    if (ferror(file))
        status = ki_fail(err, KINGEST_EUSAGE, "cannot read %s: %s", path, strerror(errno));
    else if (total > limit)
        status = ki_fail(err, KINGEST_EUSAGE, "%s is over %zu bytes long", path, limit);
    (void)fclose(file); /* read only */
    return status;
}

kingest_status ki_write_file(const char *path, const void *bytes, size_t count,
                             kingest_error *err) {
    int fd;
    KI_TRY(ki_open_taking(strdup(path), KI_CREATE, &fd, err));
    kingest_status status = ki_write_all(fd, bytes, count, path, err);
    return ki_close(&fd, path, err) == KINGEST_OK ? status : KINGEST_EDISK;
}

kingest_status ki_replace_file(const char *path, const void *bytes, size_t count, mode_t mode,
                               kingest_error *err) {
    char *draft = ki_format("%s.%d.tmp", path, (int)gettid());
    if (!draft)
        return ki_out_of_memory(err);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    kingest_status status = KINGEST_OK;
    if (fd < 0) {
        status = ki_fail_disk(err, "create", draft);
    } else {
        status = ki_write_all(fd, bytes, count, path, err);
        if (status == KINGEST_OK)
            status = ki_sync_file(fd, path, err);
        if (close(fd) != 0 && status == KINGEST_OK)
            status = ki_fail_disk(err, "write", path);
        if (status == KINGEST_OK && rename(draft, path) != 0)
            status = ki_fail_disk(err, "replace", path);
        if (status != KINGEST_OK)
            (void)unlink(draft);
    }
    free(draft);
    return status;
}

kingest_status ki_make_folders(const char *path, mode_t mode, kingest_error *err) {
    char *prefix = ki_format("%s/", path);
    if (!prefix)
        return ki_out_of_memory(err);
    kingest_status status = KINGEST_OK;
    for (char *slash = prefix; status == KINGEST_OK && (slash = strchr(slash + 1, '/'));) {
        struct stat info;
        *slash = '\0';
        if (mkdir(prefix, mode) != 0) {
            int cause = errno;
            bool is_folder = stat(prefix, &info) == 0 && S_ISDIR(info.st_mode);
            errno = cause;
            if (!is_folder)
                status = ki_fail_disk(err, "create the folder", prefix);
        }
        *slash = '/';
    }
    free(prefix);
    return status;
}

kingest_status ki_make_own_folder(const char *path, kingest_error *err) {
    if (mkdir(path, 0777) == 0)
        return KINGEST_OK;
    if (errno != EEXIST)
        return ki_fail_disk(err, "create the folder", path);
    if (!ki_is_real_folder(path))
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s is in the way: it is a file or a link, and not a folder. Move it, or "
                       "choose another output folder",
                       path);
    return KINGEST_OK;
}

bool ki_is_real_folder(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

kingest_status ki_visit_tree(const char *path, ki_tree_visitor *visit, void *user,
                             kingest_error *err) {
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!tree)
        return ki_fail_disk(err, "read", path);
    kingest_status status = KINGEST_OK;
    for (const FTSENT *entry; status == KINGEST_OK && (errno = 0, entry = fts_read(tree));) {
        errno = entry->fts_errno;
        if (errno && errno != ENOENT)
            status = ki_fail_disk(err, "read", entry->fts_path);
        else if (!errno && entry->fts_info != FTS_D)
            status = visit(user, entry->fts_path, entry->fts_statp, err);
    }
    if (status == KINGEST_OK && errno)
        status = ki_fail_disk(err, "read", path);
    (void)fts_close(tree);
    return status;
}

static kingest_status remove_entry(void *user, const char *path, const struct stat *info,
                                   kingest_error *err) {
    (void)user;
    int result = S_ISDIR(info->st_mode) ? rmdir(path) : unlink(path);
    return result && errno != ENOENT ? ki_fail_disk(err, "remove", path) : KINGEST_OK;
}

kingest_status ki_remove_tree(const char *path, kingest_error *err) {
    return ki_visit_tree(path, remove_entry, NULL, err);
}
