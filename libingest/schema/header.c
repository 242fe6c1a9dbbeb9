#include "schema/header.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/near.h"

kingest_status ki_header_index(ki_header *header, kingest_error *err) {
    const char *const *names = header->aliases ? header->aliases : header->names;
    header->index.ignore_case = true;
    for (size_t i = 0; i < header->count; i++) {
        size_t *number = ki_map_at(&header->index, names[i]);
        if (!number)
            return ki_out_of_memory(err);
        *number = *number ? *number : i + 1;
    }
    return KINGEST_OK;
}

size_t ki_header_next(const ki_header *header, const char *glob, size_t from) {
    size_t number = ki_map_get(&header->index, glob);
    if (number || !strpbrk(glob, "*?[\\"))
        return number > from ? number - 1 : header->count;
    while (from < header->count && fnmatch(glob, header->names[from], 0) != 0 &&
           (!header->aliases || fnmatch(glob, header->aliases[from], 0) != 0))
        from++;
    return from;
}

void ki_header_free(ki_header *header) {
    ki_map_free(&header->index);
}

kingest_status ki_split_names(kingest_strings lists, kingest_strings *out, kingest_error *err) {
    for (size_t i = 0; i < lists.count; i++) {
        for (const char *name = lists.items[i], *end; name; name = *end ? end + 1 : NULL) {
            for (end = name; *end && *end != ',';)
                end += *end == '\\' && end[1] ? 2 : 1;
            ki_span item = ki_span_trim((ki_span){name, (size_t)(end - name)});
            KI_TRY(ki_strings_add(out, err, "%.*s", (int)item.size, item.data));
        }
    }
    return KINGEST_OK;
}

static kingest_status refuse(const char *flag, const char *glob, const ki_header *header,
                             kingest_error *err) {
    ki_near near = {0};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < header->count && status == KINGEST_OK; i++)
        status = ki_near_consider(&near, glob, header->names[i], header->names[i], err);
    if (status == KINGEST_OK) {
        status = ki_fail(err, KINGEST_EUSAGE, "%s '%s' matches no column", flag, glob);
        ki_near_tell(&near, err);
    }
    ki_near_free(&near);
    return status;
}

kingest_status ki_pick_columns(const char *flag, kingest_strings lists, const char *const *names,
                               size_t count, size_t **picked, size_t *picked_count,
                               kingest_error *err) {
    ki_header header = {.names = names, .count = count};
    kingest_strings globs = {0};
    bool *taken = calloc(count + 1, sizeof *taken);
    *picked = calloc(count + 1, sizeof **picked);
    *picked_count = 0;
    kingest_status status =
        taken && *picked ? ki_split_names(lists, &globs, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK)
        status = ki_header_index(&header, err);
    for (size_t i = 0; i < globs.count && status == KINGEST_OK; i++) {
        if (ki_header_next(&header, globs.items[i], 0) == count)
            status = refuse(flag, globs.items[i], &header, err);
        KI_EACH_NAMED (column, &header, globs.items[i]) {
            (*picked)[*picked_count] = column;
            *picked_count += !taken[column];
            taken[column] = true;
        }
    }
    free(taken);
    ki_strings_free(&globs);
    ki_header_free(&header);
    return status;
}
