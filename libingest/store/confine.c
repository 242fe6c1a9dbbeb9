#include "store/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#define OPEN_FOLDER (O_PATH | O_DIRECTORY | O_CLOEXEC)

/* Copies the next step of *path to `name`. False if it is too long. */
static bool next_step(const char **path, char *name) {
    size_t length = strcspn(*path, "/");
    snprintf(name, NAME_MAX + 1, "%.*s", (int)length, *path);
    *path += length + strspn(*path + length, "/");
    return length <= NAME_MAX;
}

static kingest_status check_path(const char *path, kingest_error *err) {
    char name[NAME_MAX + 1] = "";
    bool inside = *path != '/';
    for (const char *rest = path; inside && *rest;) {
        if (!next_step(&rest, name))
            return ki_fail(err, KINGEST_EDATA, "%s was not written: its name is too long", path);
        inside = strcmp(name, "..") != 0 && strcasecmp(name, KI_STATE_FOLDER) != 0;
    }
    if (!inside || !*name || strcmp(name, ".") == 0)
        return ki_fail(err, KINGEST_EDATA,
                       "%s was not written: that is no safe place inside the folder", path);
    return KINGEST_OK;
}

static kingest_status descend(ki_place *place, const char *path, bool create, kingest_error *err) {
    int child = openat(place->parent, place->name, OPEN_FOLDER | O_NOFOLLOW);
    if (child < 0 && create && (mkdirat(place->parent, place->name, 0777) == 0 || errno == EEXIST))
        child = openat(place->parent, place->name, OPEN_FOLDER | O_NOFOLLOW);
    kingest_status status = KINGEST_OK;
    if (child < 0 && (errno == ENOTDIR || errno == ELOOP))
        status = ki_fail(err, KINGEST_EUSAGE,
                         "%s was not written: %s is a file or a link, and not a folder. Move it, "
                         "or choose another output folder",
                         path, place->name);
    else if (child < 0 && (create || errno != ENOENT))
        status = ki_fail_disk(err, "create the folder for", path);
    (void)close(place->parent);
    place->parent = child;
    return status;
}

kingest_status ki_confine(const char *folder, const char *path, bool create, ki_place *out,
                          kingest_error *err) {
    out->parent = -1;
    KI_TRY(check_path(path, err));
    if (create && access(folder, F_OK) != 0)
        KI_TRY(ki_make_folders(folder, 0777, err));
    out->parent = open(folder, OPEN_FOLDER);
    if (out->parent < 0 && (create || errno != ENOENT))
        return ki_fail_disk(err, "open the folder", folder);
    for (const char *rest = path; out->parent >= 0 && next_step(&rest, out->name) && *rest;)
        KI_TRY(descend(out, path, create, err));
    return KINGEST_OK;
}
