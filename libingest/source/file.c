#include "source/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/files.h"
#include "base/text.h"

#define MILLISECONDS_BETWEEN_CHECKS 100

typedef struct file_blob file_blob;

typedef struct {
    ki_source source;
    file_blob *file;
    int fd; /* its own if the file has a path, so that a thousand inputs hold none */
    uint64_t at, end;
} file_range;

struct file_blob {
    ki_blob blob;
    bool opened;
    int fd;     /* -1 if each range opens the path */
    char *path; /* or NULL */
    char *name;
    ki_stamp stamp;
    ki_watch *watch;
    ki_identity identity;
};

static kingest_status check_unchanged(const file_blob *file, int fd, kingest_error *err) {
    struct stat info;
    const ki_stamp *stamp = &file->stamp;
    if (fstat(fd, &info) == 0 && (uint64_t)info.st_size == stamp->size &&
        info.st_mtim.tv_sec == stamp->modified.tv_sec &&
        info.st_mtim.tv_nsec == stamp->modified.tv_nsec)
        return KINGEST_OK;
    return ki_fail(err, KINGEST_EDATA,
                   "%s changed while it was being read. Run again once nothing writes to it",
                   file->name);
}

static kingest_status read_file(ki_source *self, void *into, size_t capacity, size_t *got,
                                kingest_error *err) {
    file_range *range = (file_range *)self;
    *got = KI_MIN(capacity, range->end - range->at);
    kingest_status status = ki_read_at(range->fd, into, *got, range->at, range->file->name, err);
    range->at += *got;
    KI_TRY(check_unchanged(range->file, range->fd, err));
    return status;
}

static kingest_status read_pipe(ki_source *self, void *into, size_t capacity, size_t *got,
                                kingest_error *err) {
    file_range *range = (file_range *)self;
    struct pollfd waiting = {.fd = range->fd, .events = POLLIN};
    for (*got = 0; !*got && range->at < range->end; range->at += *got) {
        KI_TRY(ki_watch_check(range->file->watch, err));
        if (poll(&waiting, 1, MILLISECONDS_BETWEEN_CHECKS) <= 0)
            continue;
        ssize_t count = read(waiting.fd, into, capacity);
        if (count > 0)
            *got = (size_t)count;
        else if (count == 0)
            range->end = range->at;
        else if (errno != EINTR && errno != EAGAIN)
            return ki_fail_disk(err, "read", range->file->name);
    }
    return KINGEST_OK;
}

static void free_range(ki_source *self) {
    file_range *range = (file_range *)self;
    if (range->fd != range->file->fd)
        (void)close(range->fd); /* read only */
    free(range);
}

/* Without O_NONBLOCK, a named pipe would wait for its writer where nothing can cancel it. */
static int open_path(const char *path) {
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static kingest_status open_range(ki_blob *self, uint64_t offset, uint64_t length, ki_source **out,
                                 kingest_error *err) {
    file_blob *file = (file_blob *)self;
    if (!self->seekable && file->opened)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s is a pipe, which cannot be read twice. Save it to a file", file->name);
    if (!self->seekable)
        file->opened = true;
    file_range *range = malloc(sizeof *range);
    if (!range)
        return ki_out_of_memory(err);
    offset = KI_MIN(offset, self->size);
    *range = (file_range){{self->seekable ? read_file : read_pipe, free_range},
                          file,
                          file->fd >= 0 ? file->fd : open_path(file->path),
                          offset,
                          offset + KI_MIN(length, self->size - offset)};
    kingest_status status = range->fd < 0 && errno != ENOENT ? ki_fail_disk(err, "open", file->name)
                            : self->seekable                 ? check_unchanged(file, range->fd, err)
                                                             : KINGEST_OK;
    if (status == KINGEST_OK)
        *out = &range->source;
    else
        free_range(&range->source);
    return status;
}

static void free_file(ki_blob *self) {
    file_blob *file = (file_blob *)self;
    if (file->fd >= 0)
        (void)close(file->fd); /* nothing written to it is kept */
    free(file->path);
    free(file->name);
    free(file);
}

uint32_t ki_place_of(const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? ki_crc32(0, real, strlen(real)) : 0;
}

ki_identity ki_stamp_identity(ki_stamp stamp) {
    ki_identity identity;
    (void)snprintf(identity.text, sizeof identity.text, "%08" PRIx32 " %" PRIu64 " %jd.%09ld",
                   stamp.place, stamp.size, (intmax_t)stamp.modified.tv_sec,
                   stamp.modified.tv_nsec);
    return identity;
}

static void describe_regular(file_blob *file, ki_stamp stamp) {
    if (file->path) {
        (void)close(file->fd); /* read only */
        file->fd = -1;
    }
    file->stamp = stamp;
    file->identity = ki_stamp_identity(stamp);
    file->blob.identity = file->identity.text;
    file->blob.size = stamp.size;
    file->blob.modified = stamp.modified.tv_sec;
    file->blob.seekable = file->blob.repeatable = true;
}

/* Takes `fd` over, even on failure. */
static kingest_status adopt(int fd, const char *path, const char *name, const ki_stamp *stamp,
                            ki_watch *watch, ki_blob **out, kingest_error *err) {
    file_blob *file = malloc(sizeof *file);
    if (!file) {
        (void)close(fd);
        return ki_out_of_memory(err);
    }
    *file = (file_blob){
        .fd = fd, .path = path ? strdup(path) : NULL, .name = strdup(name), .watch = watch};
    file->blob = (ki_blob){
        .open = open_range, .free = free_file, .name = file->name, .size = KINGEST_UNKNOWN_SIZE};
    if (!file->name || (path && !file->path)) {
        free_file(&file->blob);
        return ki_out_of_memory(err);
    }
    /* Standard input may be a file too, perhaps with its first lines taken by another program. */
    struct stat info;
    if (fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && lseek(fd, 0, SEEK_CUR) == 0)
        describe_regular(file, stamp ? *stamp
                                     : ki_stamp_of(&info, ki_place_of(path ? path : "/dev/stdin")));
    else
        (void)fcntl(fd, F_SETPIPE_SZ, (int)KI_MIB); /* fewer turns with the writer, if allowed */
    *out = &file->blob;
    return KINGEST_OK;
}

kingest_status ki_file_open(const char *path, const char *name, const ki_stamp *stamp,
                            ki_watch *watch, ki_blob **out, kingest_error *err) {
    int fd = path ? open_path(path) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return ki_fail(err, KINGEST_EUSAGE, "cannot open %s: %s", name, strerror(errno));
    return adopt(fd, path, name, stamp, watch, out, err);
}

static kingest_status copy_all(ki_source *source, int fd, const char *path, kingest_error *err) {
    char piece[64 * KI_KIB];
    size_t got;
    do {
        KI_TRY(source->read(source, piece, sizeof piece, &got, err));
        KI_TRY(ki_write_all(fd, piece, got, path, err));
    } while (got);
    return lseek(fd, 0, SEEK_SET) == 0 ? KINGEST_OK : ki_fail_disk(err, "rewind", path);
}

kingest_status ki_file_spool(ki_source *source, const char *folder, const char *name, ki_blob **out,
                             kingest_error *err) {
    char *path = ki_format("%s/kingest-spool-XXXXXX", folder);
    if (!path)
        return ki_out_of_memory(err);
    int fd = mkostemp(path, O_CLOEXEC);
    kingest_status status = fd < 0 || unlink(path) != 0 ? ki_fail_disk(err, "create", path)
                                                        : copy_all(source, fd, path, err);
    free(path);
    if (status == KINGEST_OK)
        return adopt(fd, NULL, name, NULL, NULL, out, err);
    if (fd >= 0)
        (void)close(fd);
    return status;
}
