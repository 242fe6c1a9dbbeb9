/* Hive folders, such as country=DE, from which every reader gets its keys back.
 *
 * A partition goes by its "trail": for each key, a slash and the value fit for a file name, or
 * nothing for a null. */
#pragma once

#include "base/map.h"
#include "base/set.h"
#include "parquet/footer.h"

typedef struct {
    ki_field field;
    size_t position;  /* among the table's columns */
    char *name;       /* of its folders, before the = */
    char *why_stored; /* why the column stays in the files; NULL if it is in the path alone */
    ki_set values;    /* its steps of the trails */
    char **labels;    /* for each of those, what follows the = */
} ki_hive_key;

/* Zero is a table without folders, which is one partition. */
typedef struct {
    ki_set trails;
    ki_hive_key *keys;
    size_t key_count;
    char *bucket_name; /* if the partitions are hash buckets, which have no trails */
} ki_hive;

/* Appends a key's value to a trail. `text` is empty for a null. */
void ki_hive_append_step(ki_buffer *trail, ki_span text);

/* Once all trails are there: names the folders, and decides which keys the files can do without.
 * `keys` are positions among `fields`. */
kingest_status ki_hive_plan(ki_hive *hive, const ki_field *fields, size_t field_count,
                            const size_t *keys, size_t key_count, bool buckets, kingest_error *err);
bool ki_hive_stores(const ki_hive *hive, size_t position);

/* Appends a slash and the partition's folders. */
void ki_hive_append_folder(const ki_hive *hive, size_t partition, ki_buffer *path);
/* Appends the JSON that tells kingest's own reader of the columns that the files lack, if any. */
void ki_hive_append_hint(const ki_hive *hive, size_t partition, ki_buffer *json);
void ki_hive_free(ki_hive *hive);
