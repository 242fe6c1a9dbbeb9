/* Which tables a path stands for, and which files make a table. */
#pragma once

#include "base/text.h"

#define KI_PART_SUFFIX ".parquet"

/* What joins the folder to a name in it, so that messages show paths as they were typed. */
static inline const char *ki_slash_after(const char *folder) {
    return ki_has_suffix(folder, "/") ? "" : "/";
}

/* The files below a path, or the file that it is, in natural order. A folder is listed only once it
 * is reached. Zero holds nothing. */
typedef struct {
    kingest_strings waiting; /* the next one is last */
} ki_file_walk;

kingest_status ki_file_walk_start(ki_file_walk *walk, const char *path, kingest_error *err);
/* *path is the caller's to free, and NULL at the end. */
kingest_status ki_file_walk_next(ki_file_walk *walk, char **path, kingest_error *err);
void ki_file_walk_free(ki_file_walk *walk);

/* Adds `path` if it is a Parquet file or a table's folder, or else the tables in it if it is an
 * output folder. A table that an output folder lacks is KINGEST_EUSAGE; anything else adds nothing.
 */
kingest_status ki_find_tables(const char *path, kingest_strings *tables, kingest_error *err);
/* The same for a command that needs one table. *table is the caller's to free. */
kingest_status ki_find_table(const char *path, char **table, kingest_error *err);
/* A string to free, or NULL when memory runs out. */
char *ki_table_name_of(const char *path);
