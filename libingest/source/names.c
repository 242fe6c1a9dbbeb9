#include "source/names.h"

#include <iconv.h>
#include <stdlib.h>

#include "base/utf8.h"

static kingest_status append_cp437(ki_buffer *out, ki_span name, kingest_error *err) {
    size_t room = 3 * name.size;
    char *from = (char *)name.data, *to = ki_buffer_reserve(out, room);
    if (!to)
        return ki_out_of_memory(err);
    iconv_t converter = iconv_open("UTF-8", "CP437");
    if ((intptr_t)converter == -1)
        return ki_fail(err, KINGEST_EINTERNAL, "iconv cannot convert a file name from CP437");
    (void)iconv(converter, &from, &name.size, &to, &room); /* every byte is a character there */
    (void)iconv_close(converter);
    out->size = (size_t)(to - out->data);
    return KINGEST_OK;
}

kingest_status ki_append_name(ki_buffer *out, ki_span name, kingest_error *err) {
    if (ki_utf8_valid_length(name.data, name.size) < name.size)
        return append_cp437(out, name, err);
    ki_buffer_append(out, name.data, name.size);
    return ki_buffer_check(out, err);
}

bool ki_is_litter(const char *path) {
    const char *base = ki_base_name(path);
    return ki_starts_with(path, "__MACOSX/") || strstr(path, "/__MACOSX/") ||
           ki_starts_with(base, "._") || !strcmp(base, ".DS_Store") || !strcmp(base, "Thumbs.db") ||
           !strcmp(base, "desktop.ini");
}

/* Never 0, which marks an empty slot. */
static uint64_t hash_of(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) {
        hash = (hash + (unsigned char)*name) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash ? hash : 1;
}

static uint64_t *find_slot(const ki_name_set *set, uint64_t hash) {
    size_t at = hash % set->capacity;
    while (set->slots[at] && set->slots[at] != hash)
        at = at + 1 < set->capacity ? at + 1 : 0;
    return &set->slots[at];
}

static kingest_status grow(ki_name_set *set, kingest_error *err) {
    ki_name_set larger = {.capacity = set->capacity * 3 / 2 + 61, .count = set->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            *find_slot(&larger, set->slots[i]) = set->slots[i];
    free(set->slots);
    *set = larger;
    return KINGEST_OK;
}

kingest_status ki_name_set_add(ki_name_set *set, const char *name, bool *repeated,
                               kingest_error *err) {
    if (set->count >= set->capacity / 5 * 4)
        KI_TRY(grow(set, err));
    uint64_t hash = hash_of(name), *slot = find_slot(set, hash);
    *repeated = *slot == hash;
    set->count += !*repeated;
    *slot = hash;
    return KINGEST_OK;
}

void ki_name_set_free(ki_name_set *set) {
    free(set->slots);
    *set = (ki_name_set){0};
}
