/* Finds the columns that a flag names: one by its name, in any letter case, or else all that the
 * flag matches as a glob. */
#pragma once

#include "base/map.h"
#include "base/text.h"

/* Fill in the first three, and zero the rest. */
typedef struct {
    const char *const *names;
    size_t count;
    const char *const *aliases; /* other names for the same columns, or NULL */
    ki_map index;
} ki_header;

/* Makes the header ready for searches, and may be called again once it has aliases. */
kingest_status ki_header_index(ki_header *header, kingest_error *err);
/* The first column at or after `from` that `glob` names; `count` if there is none. */
size_t ki_header_next(const ki_header *header, const char *glob, size_t from);
void ki_header_free(ki_header *header);

#define KI_EACH_NAMED(column, header, glob)                                                        \
    for (size_t column = ki_header_next(header, glob, 0); (column) < (header)->count;              \
         (column) = ki_header_next(header, glob, (column) + 1))

/* Adds the items of each A,B,C to `out`. A backslash keeps a comma in its name. */
kingest_status ki_split_names(kingest_strings lists, kingest_strings *out, kingest_error *err);

/* The columns that the lists of `flag` name, each once, in the order of naming. KINGEST_EUSAGE,
 * with the nearest names, for an item that names none. Free *picked whatever the result. */
kingest_status ki_pick_columns(const char *flag, kingest_strings lists, const char *const *names,
                               size_t count, size_t **picked, size_t *picked_count,
                               kingest_error *err);
