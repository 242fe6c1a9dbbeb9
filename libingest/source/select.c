#include "source/select.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#include "source/packing.h"

/* Whether `glob` matches the first `end` bytes of `path`, from its start or from after a slash. */
static bool matches_tail(const char *glob, char *path, size_t end) {
    char cut = path[end];
    path[end] = '\0';
    bool found = false;
    for (size_t start = 0; !found && start < end; start += strcspn(path + start, "/") + 1)
        found = strcmp(glob, path + start) == 0 || fnmatch(glob, path + start, 0) == 0;
    path[end] = cut;
    return found;
}

static bool matches_run(const char *glob, char *path) {
    for (size_t end = 0; path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        for (size_t length = end, longer = SIZE_MAX; length < longer;) {
            if (matches_tail(glob, path, length))
                return true;
            longer = length;
            length = ki_strip_extension(path, length);
        }
    }
    return false;
}

bool ki_member_matches(const char *glob, const char *path) {
    /* A match may start and end at any folder, so these add nothing. */
    while (ki_starts_with(glob, "./") || ki_starts_with(glob, "**/"))
        glob = strchr(glob, '/') + 1;
    int length = (int)strlen(glob) - ki_has_suffix(glob, "/");
    char bare[PATH_MAX], copy[PATH_MAX];
    if (snprintf(bare, sizeof bare, "%.*s", length, glob) >= PATH_MAX ||
        snprintf(copy, sizeof copy, "%s", path) >= PATH_MAX)
        return fnmatch(glob, path, 0) == 0;
    return matches_run(bare, copy);
}

bool ki_member_matches_any(kingest_strings globs, const char *path) {
    for (size_t i = 0; i < globs.count; i++)
        if (ki_member_matches(globs.items[i], path))
            return true;
    return false;
}
