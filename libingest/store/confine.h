/* Finds the place of an untrusted path under a folder, without ever leaving that folder. */
#pragma once

#include <limits.h>

#include "base/error.h"

typedef struct {
    int parent; /* an open folder for the caller to close; -1 if it does not exist yet */
    char name[NAME_MAX + 1];
} ki_place;

/* Follows no link below `folder`, and with `create` makes the folders on the way. KINGEST_EDATA if
 * the path is absolute, climbs, or names kingest's own state; KINGEST_EUSAGE if a file or a link
 * stands where it needs a folder. */
kingest_status ki_confine(const char *folder, const char *path, bool create, ki_place *out,
                          kingest_error *err);
