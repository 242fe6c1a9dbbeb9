/* What a source's spelling stands for: a local path, a URL, a competition or a dataset. */
#pragma once

#include "base/error.h"

enum { KI_SLUG_SIZE = 128 };

typedef struct {
    enum { KI_LOCAL, KI_URL, KI_COMPETITION, KI_DATASET } kind;
    char owner[KI_SLUG_SIZE]; /* of a dataset; "" for the user's own */
    char slug[KI_SLUG_SIZE];
    int version; /* 0 for the latest */
} ki_handle;

/* Looks at the disk, since an existing path wins unless `kind` forces Kaggle. */
kingest_status ki_handle_parse(const char *spec, kingest_source_kind kind, ki_handle *out,
                               kingest_error *err);
