#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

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

kingest_status ki_copy_range(int from, uint64_t offset, uint64_t count, int to, const char *path,
                             kingest_error *err) {
    for (off_t at = (off_t)offset, end = (off_t)(offset + count); at < end;) {
        ssize_t sent = sendfile(to, from, &at, (size_t)(end - at));
        if (sent == 0)
            return ki_fail(err, KINGEST_EDISK, "a file staged for %s is shorter than it was", path);
        if (sent < 0 && errno != EINTR)
            return ki_fail_disk(err, "write", path);
    }
    return KINGEST_OK;
}

kingest_status ki_close(int *fd, const char *path, kingest_error *err) {
    int result = *fd < 0 ? 0 : close(*fd);
    *fd = -1;
    return result ? ki_fail_disk(err, "close", path) : KINGEST_OK;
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

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info, (void)kind, (void)place;
    return remove(path);
}

kingest_status ki_remove_tree(const char *path, kingest_error *err) {
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return ki_fail_disk(err, "remove", path);
    return KINGEST_OK;
}
