/* The flags that name columns or members, each as a list of GLOB, GLOB=VALUE or VALUE. */
#pragma once

#include <stdatomic.h>

#include "kingest/ingest.h"

typedef enum {
    KI_RENAMES,
    KI_COLUMNS,
    KI_DROPS,
    KI_TYPES,
    KI_NULLS,
    KI_FILLS,
    KI_WHERES,
    KI_SAMPLE_KEYS,
    KI_PARTITION_KEYS,
    KI_COLUMN_FLAG_COUNT,
    KI_ENCODINGS = KI_COLUMN_FLAG_COUNT,
    KI_SCOPED_FLAG_COUNT,
} ki_scoped_flag;

typedef struct {
    char *glob; /* NULL for all */
    const char *value;
    atomic_bool used; /* some member has such a column */
} ki_scoped;

typedef struct {
    ki_scoped *items;
    size_t count;
} ki_scoped_list;

#define KI_EACH_SCOPED(scoped, list)                                                               \
    for (ki_scoped * (scoped) = (list).items; (scoped) && (scoped) < (list).items + (list).count;  \
         (scoped)++)

const char *ki_scoped_flag_name(ki_scoped_flag flag);

/* Fills all lists but that of --where. Call ki_scoped_free() whatever the result. */
kingest_status ki_scoped_read(const kingest_options *options,
                              ki_scoped_list lists[KI_SCOPED_FLAG_COUNT], kingest_error *err);
/* Copies `size` bytes of the glob, unless it is NULL, and borrows the value. */
kingest_status ki_scoped_add(ki_scoped_list *list, const char *glob, size_t size, const char *value,
                             kingest_error *err);
void ki_scoped_free(ki_scoped_list lists[KI_SCOPED_FLAG_COUNT]);
