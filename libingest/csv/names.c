#include "csv/names.h"

#include <stdlib.h>

#include "base/map.h"

static kingest_status rename_column(ki_map *taken, size_t index, const char **name,
                                    kingest_error *err) {
    char *wanted = **name ? strdup(*name) : ki_format("column_%zu", index + 1);
    char *unique = wanted ? ki_map_claim(taken, wanted) : NULL;
    free(wanted);
    if (!unique)
        return ki_out_of_memory(err);
    free((char *)*name);
    *name = unique;
    return KINGEST_OK;
}

/* Names that the file gives come first, so that a made-up one never displaces them. */
static kingest_status make_unique(kingest_strings *names, ki_map *taken, bool *keeps,
                                  kingest_error *err) {
    for (size_t i = 0; i < names->count; i++) {
        size_t *uses = ki_map_at(taken, names->items[i]);
        if (!uses)
            return ki_out_of_memory(err);
        keeps[i] = !*uses && *names->items[i];
        *uses = 1;
    }
    for (size_t i = 0; i < names->count; i++)
        if (!keeps[i])
            KI_TRY(rename_column(taken, i, &names->items[i], err));
    return KINGEST_OK;
}

kingest_status ki_name_columns(ki_sample *header, size_t record, kingest_strings given,
                               size_t columns, kingest_strings *out, kingest_error *err) {
    for (size_t i = 0; i < columns; i++) {
        ki_span name = given.count ? ki_span_trim(ki_span_of(given.items[i]))
                       : header    ? ki_sample_cell(header, record, i)
                                   : ki_span_of("");
        KI_TRY(ki_strings_add(out, err, "%.*s", (int)name.size, name.data));
    }
    ki_map taken = {.ignore_case = true};
    bool *keeps = malloc(columns + 1);
    kingest_status status = keeps ? make_unique(out, &taken, keeps, err) : ki_out_of_memory(err);
    ki_map_free(&taken);
    free(keeps);
    return status;
}
