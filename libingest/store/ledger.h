/* The files that kingest wrote in an output folder, and what they held: so that it replaces no one
 * else's, and knows which of its own are still whole. */
#pragma once

#include <sys/stat.h>

#include "base/text.h"
#include "base/watch.h"

typedef struct {
    uint64_t path; /* fingerprint of the path below the output folder */
    /* Of a table's file, the fingerprint of the table's name. Else when it was entered. */
    uint64_t group;
    /* What it was made from. A table's files share one, which covers their contents too; 0 marks
     * one that is on its way out, and is listed in case a kill leaves it in place. */
    uint64_t seal;
    uint64_t size;
    uint64_t checksum;
    uint64_t mtime;  /* in nanoseconds, when the checksum was taken */
    uint64_t ctime;  /* or 0 if it is not to be compared */
    uint64_t unused; /* 64 bytes never straddle two blocks, so a full disk tears no entry */
} ki_ledger_entry;

/* Zero is empty. Free `entries`. */
typedef struct {
    ki_ledger_entry *entries;
    size_t count;
} ki_ledger;

uint64_t ki_fingerprint(const char *text);

/* A missing file is an empty ledger. */
kingest_status ki_ledger_load(ki_ledger *ledger, const char *path, kingest_error *err);
ki_span ki_ledger_bytes(const ki_ledger *ledger);
/* Puts the entries in order of path, and keeps for each path those `most` of the highest group. */
void ki_ledger_sort(ki_ledger *ledger, size_t most);
/* The first entry for the file in a sorted ledger, or NULL. */
ki_ledger_entry *ki_ledger_find(const ki_ledger *ledger, const char *file);
/* Adds to `fresh` the entries of `earlier` for the groups that it lacks, and sorts it. */
kingest_status ki_ledger_merge(ki_ledger *fresh, const ki_ledger *earlier, kingest_error *err);

static inline uint64_t ki_nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Reads the file, and sets the entry's size, checksum and times. */
kingest_status ki_ledger_measure(ki_ledger_entry *entry, const char *path, ki_watch *watch,
                                 kingest_error *err);
/* The same without reading, for a file that was just written with the size and checksum `known`. */
kingest_status ki_ledger_confirm(ki_ledger_entry *entry, const ki_ledger_entry *known,
                                 const char *path, kingest_error *err);
/* Whether the file holds what the entry says. It is read only if its times have changed, as they do
 * in a copy; the entry then takes the new ones, and *retimed says if they are worth saving. */
bool ki_ledger_holds(ki_ledger_entry *entry, const char *path, const struct stat *info,
                     ki_watch *watch, bool *retimed);

/* A table's seal starts from its origin, and takes its files in any order. */
uint64_t ki_seal_start(uint64_t origin);
uint64_t ki_seal_add(uint64_t seal, const ki_ledger_entry *entry);
