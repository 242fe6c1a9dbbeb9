/* The options, checked and in the form that the stages take. */
#pragma once

#include "base/cpu.h"
#include "csv/sniff.h"
#include "ingest/scoped.h"
#include "schema/file.h"
#include "schema/where.h"

#define KI_MOST_PARTITIONS 10000

typedef enum { KI_SET_ASIDE, KI_SKIP_BAD, KI_PAD, KI_FAIL } ki_bad_rows;

typedef struct {
    kingest_options options;
    ki_sniff_hints hints;
    ki_bad_rows bad_rows;
    ki_schema schema;
    ki_scoped_list lists[KI_SCOPED_FLAG_COUNT];
    ki_where *wheres;      /* beside the items of that list */
    uint64_t limit;        /* UINT64_MAX for none */
    uint64_t sample_share; /* of 2^64 */
    uint64_t seed;
    ki_kernel kernel;
    size_t threads;
    size_t block_size;  /* 0 to suit the rows */
    size_t group_size;  /* of typed values in memory */
    size_t window_size; /* of the typed values that a thread sorts into partitions at once */
    uint64_t part_size;
} ki_settings;

/* `options` may be NULL. Call ki_settings_free() whatever the result. */
kingest_status ki_settings_init(ki_settings *settings, const kingest_options *options,
                                kingest_error *err);
void ki_settings_free(ki_settings *settings);

/* NULL for UTF-8. */
const char *ki_settings_encoding(const ki_settings *settings, const char *path);
