#include "ingest/scoped.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "schema/header.h"

static const char *const names[KI_SCOPED_FLAG_COUNT] = {
    [KI_RENAMES] = "--rename",
    [KI_COLUMNS] = "--columns",
    [KI_DROPS] = "--drop",
    [KI_TYPES] = "--type",
    [KI_NULLS] = "--null",
    [KI_FILLS] = "--fill",
    [KI_WHERES] = "--where",
    [KI_SAMPLE_KEYS] = "--sample-by",
    [KI_PARTITION_KEYS] = "--partition-by",
    [KI_ENCODINGS] = "--encoding",
};

const char *ki_scoped_flag_name(ki_scoped_flag flag) {
    return names[flag];
}

kingest_status ki_scoped_add(ki_scoped_list *list, const char *glob, size_t size, const char *value,
                             kingest_error *err) {
    ki_scoped *scoped = KI_ADD(list->items, list->count);
    if (!scoped || (glob && !(scoped->glob = strndup(glob, size))))
        return ki_out_of_memory(err);
    scoped->value = value;
    return KINGEST_OK;
}

/* Where the value is the user's own text, it may hold an equals sign, and starts at the first. */
static kingest_status read_pairs(kingest_strings given, bool first_equals, ki_scoped_list *out,
                                 kingest_error *err) {
    for (size_t i = 0; i < given.count; i++) {
        const char *text = given.items[i], *equals = NULL;
        for (const char *at = text; *at && !(equals && first_equals);
             at += *at == '\\' && at[1] ? 2 : 1)
            equals = *at == '=' ? at : equals;
        KI_TRY(ki_scoped_add(out, equals ? text : NULL, equals ? (size_t)(equals - text) : 0,
                             equals ? equals + 1 : text, err));
    }
    return KINGEST_OK;
}

static kingest_status read_names(kingest_strings given, ki_scoped_list *out, kingest_error *err) {
    kingest_strings globs = {0};
    kingest_status status = ki_split_names(given, &globs, err);
    for (size_t i = 0; i < globs.count && status == KINGEST_OK; i++)
        status = ki_scoped_add(out, globs.items[i], strlen(globs.items[i]), NULL, err);
    ki_strings_free(&globs);
    return status;
}

/* These values end up in Parquet, which takes nothing but UTF-8. */
static kingest_status check_pairs(ki_scoped_flag flag, const char *form, const ki_scoped_list *list,
                                  kingest_error *err) {
    KI_EACH_SCOPED (scoped, *list) {
        size_t size = strlen(scoped->value);
        if (!scoped->glob || !size || ki_utf8_valid_length(scoped->value, size) < size)
            return ki_fail(err, KINGEST_EUSAGE, "%s takes %s, in UTF-8 and with neither side empty",
                           names[flag], form);
    }
    return KINGEST_OK;
}

kingest_status ki_scoped_read(const kingest_options *options,
                              ki_scoped_list lists[KI_SCOPED_FLAG_COUNT], kingest_error *err) {
    KI_TRY(read_pairs(options->encodings, false, &lists[KI_ENCODINGS], err));
    KI_TRY(read_pairs(options->types, false, &lists[KI_TYPES], err));
    KI_TRY(read_pairs(options->nulls, true, &lists[KI_NULLS], err));
    KI_TRY(read_pairs(options->fills, true, &lists[KI_FILLS], err));
    KI_TRY(read_pairs(options->renames, true, &lists[KI_RENAMES], err));
    KI_TRY(check_pairs(KI_FILLS, "GLOB=VALUE", &lists[KI_FILLS], err));
    KI_TRY(check_pairs(KI_RENAMES, "OLD=NEW", &lists[KI_RENAMES], err));
    KI_TRY(read_names(options->columns, &lists[KI_COLUMNS], err));
    KI_TRY(read_names(options->drop, &lists[KI_DROPS], err));
    KI_TRY(read_names(options->partition_by, &lists[KI_PARTITION_KEYS], err));
    return options->sample_by ? ki_scoped_add(&lists[KI_SAMPLE_KEYS], options->sample_by,
                                              strlen(options->sample_by), NULL, err)
                              : KINGEST_OK;
}

void ki_scoped_free(ki_scoped_list lists[KI_SCOPED_FLAG_COUNT]) {
    for (size_t flag = 0; flag < KI_SCOPED_FLAG_COUNT; flag++) {
        KI_EACH_SCOPED (scoped, lists[flag])
            free(scoped->glob);
        free(lists[flag].items);
    }
}
