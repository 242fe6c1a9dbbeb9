/* Getting what was written onto the disk, so that it outlives a power cut. */
#pragma once

#include "base/error.h"

/* Has the disk begin on what `fd` holds so far, and does not wait. Call it every few MiB of a large
 * file that will be synced, so that little is left to wait for then. */
void ki_start_writeback(int fd);

kingest_status ki_sync_file(int fd, const char *path, kingest_error *err);
/* Syncs files and folders that lie on one file system, at a cost that does not grow with their
 * number. */
kingest_status ki_sync_paths(kingest_strings paths, kingest_error *err);
/* Adds to a list for ki_sync_paths(), unless it is so long that the whole file system is synced. */
kingest_status ki_sync_later(kingest_strings *paths, const char *path, kingest_error *err);
