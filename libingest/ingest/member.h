/* What a member's name says: what kind of file it is, and what its table would be called. */
#pragma once

#include "base/text.h"

typedef enum {
    KI_TABLE,
    KI_MAYBE_TABLE, /* .txt, .dat, .data, or no extension */
    KI_PARQUET,
    KI_FOREIGN_TABLE, /* in a form that we do not read */
    KI_OTHER,
} ki_member_kind;

ki_member_kind ki_member_kind_of(const char *path);

/* The file's name, less its folders and extensions. */
ki_span ki_member_stem(const char *path);
/* Less an archive of the same name: data/train.csv.zip/train.csv is in "data". */
ki_span ki_member_folder(const char *path);

/* Finds the last number before counter->data that could count shards. Start from the stem's end. */
bool ki_previous_counter(ki_span stem, ki_span *counter);
/* Appends what is left of the stem without that counter; nothing for "part-0". */
void ki_append_family_name(ki_buffer *out, ki_span stem, ki_span counter);

/* The names that the member's table may get, likeliest first. `table` is from --table, or NULL. */
kingest_status ki_possible_names(const char *path, const char *table, kingest_strings *out,
                                 kingest_error *err);
