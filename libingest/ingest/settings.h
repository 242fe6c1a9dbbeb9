/* The options, checked and in the form that the stages take. */
#pragma once

#include "base/cpu.h"
#include "csv/sniff.h"
#include "kingest/ingest.h"
#include "schema/file.h"

typedef enum { KI_SET_ASIDE, KI_SKIP_BAD, KI_PAD, KI_FAIL } ki_bad_rows;

/* [GLOB=]VALUE */
typedef struct {
    char *glob; /* NULL for all */
    const char *value;
    bool used;
} ki_scoped;

typedef struct {
    ki_scoped *items;
    size_t count;
} ki_scoped_list;

typedef struct {
    kingest_options options;
    ki_sniff_hints hints;
    ki_bad_rows bad_rows;
    ki_schema schema;
    ki_scoped_list encodings;
    ki_scoped_list nulls;
    ki_scoped_list types;
    ki_kernel kernel;
    size_t threads;
    size_t block_size; /* 0 to suit the rows */
    size_t group_size; /* of typed values in memory */
    uint64_t part_size;
} ki_settings;

/* `options` may be NULL. Call ki_settings_free() whatever the result. */
kingest_status ki_settings_init(ki_settings *settings, const kingest_options *options,
                                kingest_error *err);
void ki_settings_free(ki_settings *settings);

/* NULL for UTF-8. */
const char *ki_settings_encoding(ki_settings *settings, const char *path);
/* `schema` is from ki_schema_find(). The caller frees out->nulls.items. */
kingest_status ki_settings_rules(ki_settings *settings, const ki_map *schema, const char *column,
                                 const ki_dialect *dialect, ki_rules *out, kingest_error *err);
