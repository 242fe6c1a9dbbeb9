/* The names of files, as archives and folders give them. */
#pragma once

#include "base/text.h"

/* Appends `name` as UTF-8. What is not UTF-8 already is CP437, as the zip format has it. */
kingest_status ki_append_name(ki_buffer *out, ki_span name, kingest_error *err);

/* Whether a file manager made this file for its own use. */
bool ki_is_litter(const char *path);

/* Remembers names in 10 to 15 bytes each, by their hashes. Zero is an empty set. */
typedef struct {
    uint64_t *slots;
    size_t capacity, count;
} ki_name_set;

kingest_status ki_name_set_add(ki_name_set *set, const char *name, bool *repeated,
                               kingest_error *err);
void ki_name_set_free(ki_name_set *set);
