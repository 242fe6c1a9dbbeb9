#include "base/near.h"

#include <stdlib.h>
#include <strings.h>

#include "base/buffer.h"

enum { LETTERS_COMPARED = 64 };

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

kingest_status ki_near_consider(ki_near *near, const char *wanted, const char *compared,
                                const char *name, kingest_error *err) {
    size_t distance = edit_distance(wanted, compared), rank = 0;
    for (; rank < KI_NEAR_NAMES && near->names[rank] && near->distances[rank] <= distance; rank++)
        if (strcmp(near->names[rank], name) == 0)
            return KINGEST_OK;
    if (rank == KI_NEAR_NAMES)
        return KINGEST_OK;
    char *copy = strdup(name);
    if (!copy)
        return ki_out_of_memory(err);
    free(near->names[KI_NEAR_NAMES - 1]);
    for (size_t i = KI_NEAR_NAMES - 1; i > rank; i--) {
        near->names[i] = near->names[i - 1];
        near->distances[i] = near->distances[i - 1];
    }
    near->names[rank] = copy;
    near->distances[rank] = distance;
    return KINGEST_OK;
}

void ki_near_tell(const ki_near *near, kingest_error *err) {
    for (size_t rank = 0; rank < KI_NEAR_NAMES && near->names[rank]; rank++)
        ki_error_set(err, err->status, "%s%s%s", err->message,
                     rank ? ", " : ". The nearest names are ", near->names[rank]);
}

void ki_near_free(ki_near *near) {
    for (size_t rank = 0; rank < KI_NEAR_NAMES; rank++)
        free(near->names[rank]);
}
