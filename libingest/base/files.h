/* Whole reads and writes, and folders. `path` beside a descriptor is for messages. */
#pragma once

#include <fcntl.h>
#include <sys/types.h>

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
/* Appends `count` bytes at `offset` of `from` to `to`, whose path is `path`. */
kingest_status ki_copy_range(int from, uint64_t offset, uint64_t count, int to, const char *path,
                             kingest_error *err);
/* Closes *fd unless it is -1, and sets it to -1. */
kingest_status ki_close(int *fd, const char *path, kingest_error *err);

/* Appends the file to `out`. Over `limit` bytes, or missing, is KINGEST_EUSAGE. */
kingest_status ki_read_file(const char *path, size_t limit, ki_buffer *out, kingest_error *err);
/* Writes beside `path` with `mode` from the start, then renames: whole or not at all. */
kingest_status ki_replace_file(const char *path, const void *bytes, size_t count, mode_t mode,
                               kingest_error *err);

/* Creates the folder and its missing parents. */
kingest_status ki_make_folders(const char *path, mode_t mode, kingest_error *err);
/* Follows no link. A missing path is fine. */
kingest_status ki_remove_tree(const char *path, kingest_error *err);
