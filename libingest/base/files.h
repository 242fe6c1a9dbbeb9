/* Whole reads and writes, and folders. `path` beside a descriptor is for messages. */
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include "base/buffer.h"

#define KI_CREATE (O_WRONLY | O_CREAT | O_TRUNC)
#define KI_STATE_FOLDER ".kingest" /* in every folder that kingest writes to */

/* Opens a path fresh from ki_format(), which may be NULL, and frees it. */
kingest_status ki_open_taking(char *path, int flags, int *fd, kingest_error *err);

kingest_status ki_write_all(int fd, const void *bytes, size_t count, const char *path,
                            kingest_error *err);
/* Fewer than `count` bytes is an error. */
kingest_status ki_read_at(int fd, void *bytes, size_t count, uint64_t offset, const char *path,
                          kingest_error *err);
/* What a file has been given so far, so that no one need read it back for its checksum. */
typedef struct {
    uint64_t size;
    uint64_t crc;
} ki_written;

void ki_written_add(ki_written *written, const void *bytes, size_t count);
/* ki_write_all(), and ki_written_add(). */
kingest_status ki_append_to(int fd, ki_written *written, const void *bytes, size_t count,
                            const char *path, kingest_error *err);
/* Appends `count` bytes at `offset` of `from` to `to`, whose path is `path`. */
kingest_status ki_copy_range(int from, uint64_t offset, uint64_t count, int to, ki_written *written,
                             const char *path, kingest_error *err);
/* Closes *fd unless it is -1, and sets it to -1. */
kingest_status ki_close(int *fd, const char *path, kingest_error *err);

/* Locks the open file at `path` until it is closed, or its process dies. False if another holds the
 * lock, or has just removed the file. A file system without locks is used all the same. */
bool ki_lock(int fd, const char *path, bool shared);

/* Appends the file to `out`. Over `limit` bytes, or missing, is KINGEST_EUSAGE. */
kingest_status ki_read_file(const char *path, size_t limit, ki_buffer *out, kingest_error *err);
/* For a file in staging, which no one reads until it is whole. */
kingest_status ki_write_file(const char *path, const void *bytes, size_t count, kingest_error *err);
/* Writes beside `path` with `mode` from the start, syncs, and renames: whole or not at all. */
kingest_status ki_replace_file(const char *path, const void *bytes, size_t count, mode_t mode,
                               kingest_error *err);

/* Creates the folder and its missing parents. */
kingest_status ki_make_folders(const char *path, mode_t mode, kingest_error *err);
/* Creates one of kingest's own folders inside an output folder. KINGEST_EUSAGE if a file is there,
 * or a link, which would lead writes elsewhere. */
kingest_status ki_make_own_folder(const char *path, kingest_error *err);
/* False for a link to one. */
bool ki_is_real_folder(const char *path);

/* These two follow no link, and a missing path is an empty tree. */
typedef kingest_status ki_tree_visitor(void *user, const char *path, const struct stat *info,
                                       kingest_error *err);
/* Visits `path` and all below it, each folder after its contents. */
kingest_status ki_visit_tree(const char *path, ki_tree_visitor *visit, void *user,
                             kingest_error *err);
kingest_status ki_remove_tree(const char *path, kingest_error *err);
