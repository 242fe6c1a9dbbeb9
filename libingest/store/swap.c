#include "store/swap.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/text.h"

static kingest_status move(const char *from, const char *to, const char *place,
                           kingest_error *err) {
    return rename(from, to) == 0 ? KINGEST_OK : ki_fail_disk(err, "publish", place);
}

static kingest_status swap_in_steps(const char *staged, const char *place, bool *final,
                                    kingest_error *err) {
    char *aside = ki_format("%s.old", staged);
    kingest_status status = aside ? move(place, aside, place, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK) {
        status = move(staged, place, place, err);
        *final |= rename(aside, status == KINGEST_OK ? staged : place) != 0;
    }
    free(aside);
    return status;
}

kingest_status ki_swap(const char *staged, const char *place, bool *final, kingest_error *err) {
    struct stat info;
    if (lstat(staged, &info) != 0)
        return errno == ENOENT ? move(place, staged, place, err)
                               : ki_fail_disk(err, "find", staged);
    if (lstat(place, &info) != 0)
        return move(staged, place, place, err);
    if (renameat2(AT_FDCWD, staged, AT_FDCWD, place, RENAME_EXCHANGE) == 0)
        return KINGEST_OK;
    /* Sandboxes answer EPERM to calls that they do not know. */
    if (errno != EINVAL && errno != ENOSYS && errno != ENOTSUP && errno != EPERM)
        return ki_fail_disk(err, "publish", place);
    if (S_ISDIR(info.st_mode))
        return swap_in_steps(staged, place, final, err);
    KI_TRY(move(staged, place, place, err));
    *final = true;
    return KINGEST_OK;
}
