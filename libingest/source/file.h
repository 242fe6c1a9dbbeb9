/* Local files and pipes as blobs. */
#pragma once

#include <sys/stat.h>

#include "base/watch.h"
#include "source/blob.h"

/* What tells one version of a file from the next, and from its namesake in another folder. */
typedef struct {
    uint64_t size;
    struct timespec modified;
    uint32_t place; /* of the file, or of the folder that it was listed from */
} ki_stamp;

static inline ki_stamp ki_stamp_of(const struct stat *info, uint32_t place) {
    return (ki_stamp){(uint64_t)info->st_size, info->st_mtim, place};
}

/* The same for every path that leads there. 0 if there is none. */
uint32_t ki_place_of(const char *path);

typedef struct {
    char text[64];
} ki_identity;

ki_identity ki_stamp_identity(ki_stamp stamp);

/* Any number of a file's ranges may be open at once, on any threads. `path` is NULL for standard
 * input. Unless `stamp` is NULL, the file must still match it. */
kingest_status ki_file_open(const char *path, const char *name, const ki_stamp *stamp,
                            ki_watch *watch, ki_blob **out, kingest_error *err);

/* A seekable copy of the rest of `source`, in a file of `folder` that has no name. */
kingest_status ki_file_spool(ki_source *source, const char *folder, const char *name, ki_blob **out,
                             kingest_error *err);
