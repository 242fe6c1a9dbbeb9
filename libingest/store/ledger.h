/* Remembers which files kingest wrote, and from what, so that it replaces no one else's. A file
 * that has been changed since counts as someone else's. */
#pragma once

#include <sys/stat.h>

#include "base/buffer.h"

typedef struct {
    uint64_t file; /* fingerprint of the path, the size and the time of the last change */
    uint64_t origin;
} ki_ledger_entry;

/* Zero but for `path` to begin with. Several processes may add to one ledger. */
typedef struct {
    char *path;
    ki_ledger_entry *entries; /* as loaded, in order of `file` */
    size_t count;
} ki_ledger;

uint64_t ki_fingerprint(const char *text);

/* A missing ledger is an empty one. */
kingest_status ki_ledger_load(ki_ledger *ledger, kingest_error *err);
/* NULL unless an earlier run wrote this file. */
const ki_ledger_entry *ki_ledger_find(const ki_ledger *ledger, const char *file,
                                      const struct stat *info);
kingest_status ki_ledger_add(const ki_ledger *ledger, const char *file, const struct stat *info,
                             uint64_t origin, kingest_error *err);
void ki_ledger_free(ki_ledger *ledger);
