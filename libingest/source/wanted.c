#include "source/wanted.h"

#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "source/select.h"

enum { NEAR_NAMES = 3, LETTERS_COMPARED = 64 };

typedef struct {
    char *path; /* NULL in a free slot */
    size_t distance;
} near_name;

struct ki_wish {
    bool granted;
    near_name nearest[NEAR_NAMES];
};

/* How many letters must be added, dropped or changed, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t width = strnlen(b, LETTERS_COMPARED), row[LETTERS_COMPARED + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LETTERS_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            size_t changed = diagonal + (strncasecmp(a + i, b + j, 1) != 0);
            diagonal = row[j + 1];
            row[j + 1] = KI_MIN(changed, KI_MIN(row[j], diagonal) + 1);
        }
    }
    return row[width];
}

static kingest_status consider(ki_wish *wish, const char *glob, const char *path,
                               kingest_error *err) {
    size_t distance = edit_distance(ki_base_name(glob), ki_base_name(path)), rank = 0;
    near_name *nearest = wish->nearest;
    while (rank < NEAR_NAMES && nearest[rank].path && nearest[rank].distance <= distance)
        rank++;
    if (rank == NEAR_NAMES)
        return KINGEST_OK;
    char *copy = strdup(path);
    if (!copy)
        return ki_out_of_memory(err);
    free(nearest[NEAR_NAMES - 1].path);
    memmove(nearest + rank + 1, nearest + rank, (NEAR_NAMES - 1 - rank) * sizeof *nearest);
    nearest[rank] = (near_name){copy, distance};
    return KINGEST_OK;
}

kingest_status ki_wanted_offer(ki_wanted *wanted, const char *path, bool *picked,
                               kingest_error *err) {
    *picked = wanted->globs.count == 0;
    if (!*picked && !wanted->wishes &&
        !(wanted->wishes = calloc(wanted->globs.count, sizeof(ki_wish))))
        return ki_out_of_memory(err);
    for (size_t i = 0; i < wanted->globs.count; i++) {
        ki_wish *wish = &wanted->wishes[i];
        if (ki_member_matches(wanted->globs.items[i], path))
            *picked = wish->granted = true;
        else if (!wish->granted)
            KI_TRY(consider(wish, wanted->globs.items[i], path, err));
    }
    return KINGEST_OK;
}

kingest_status ki_wanted_check(const ki_wanted *wanted, kingest_error *err) {
    for (size_t i = 0; i < wanted->globs.count; i++) {
        const ki_wish *wish = wanted->wishes ? &wanted->wishes[i] : &(ki_wish){0};
        if (wish->granted)
            continue;
        ki_error_set(err, KINGEST_EUSAGE, "no file matches -f %s", wanted->globs.items[i]);
        for (size_t rank = 0; rank < NEAR_NAMES && wish->nearest[rank].path; rank++)
            ki_error_set(err, KINGEST_EUSAGE, "%s%s%s", err->message,
                         rank ? ", " : ". The nearest names are ", wish->nearest[rank].path);
        return ki_fail(err, KINGEST_EUSAGE, "%s. kingest ls lists them all", err->message);
    }
    return KINGEST_OK;
}

void ki_wanted_free(ki_wanted *wanted) {
    for (size_t i = 0; wanted->wishes && i < wanted->globs.count; i++)
        for (size_t rank = 0; rank < NEAR_NAMES; rank++)
            free(wanted->wishes[i].nearest[rank].path);
    free(wanted->wishes);
}
