/* The files of the published tables: which are kingest's, and what they held. */
#pragma once

#include <sys/stat.h>

#include "base/text.h"
#include "base/watch.h"

typedef struct {
    uint64_t path;  /* fingerprint of the path below the output folder */
    uint64_t table; /* fingerprint of the name */
    uint64_t size;
    uint64_t checksum;
    uint64_t times; /* their fingerprint, when the checksum was taken */
    /* Of the table's origin and all its files. 0 for a file that is being replaced by none, and is
     * listed in case a kill leaves it in place. */
    uint64_t seal;
} ki_manifest_entry;

/* Zero is empty. Free `entries`. */
typedef struct {
    ki_manifest_entry *entries; /* in order of `path`, once loaded or merged */
    size_t count;
} ki_manifest;

/* A missing file is an empty manifest. */
kingest_status ki_manifest_load(ki_manifest *manifest, const char *path, kingest_error *err);
ki_span ki_manifest_bytes(const ki_manifest *manifest);
ki_manifest_entry *ki_manifest_find(const ki_manifest *manifest, const char *file);
/* Adds to `fresh` the entries of `earlier` for the tables that it lacks, and puts all in order. */
kingest_status ki_manifest_merge(ki_manifest *fresh, const ki_manifest *earlier,
                                 kingest_error *err);

/* Any write changes it, even one that restores the time of the last change. So does a copy. */
uint64_t ki_times_of(const struct stat *info);
/* Reads the file, and sets the entry's size, checksum and stamp. */
kingest_status ki_manifest_measure(ki_manifest_entry *entry, const char *path, ki_watch *watch,
                                   kingest_error *err);
/* A table's seal starts from its origin, and takes its files in any order. */
uint64_t ki_seal_start(uint64_t origin);
uint64_t ki_seal_add(uint64_t seal, const ki_manifest_entry *entry);
