/* The files of a competition or a dataset. */
#pragma once

#include "base/watch.h"
#include "kaggle/handle.h"
#include "source/blob.h"

/* Opens the whole archive, or else the one `file`, with one download call. A file that Kaggle does
 * not give alone is no error: *out is then NULL. A large file comes wrapped in a zip, and its blob
 * is then named `file` plus ".zip". Processes that give the same folder as `links` share one signed
 * URL, in a private file there; it may be NULL. Free *out whatever the result. */
kingest_status ki_kaggle_download(const ki_handle *handle, const char *file, const char *links,
                                  ki_watch *watch, ki_blob **out, kingest_error *err);
/* *out is the name, to free, of the only file that `glob` matches. It is NULL if there are more or
 * none, or too many files to list. */
kingest_status ki_kaggle_only_match(const ki_handle *handle, const char *glob, ki_watch *watch,
                                    char **out, kingest_error *err);
