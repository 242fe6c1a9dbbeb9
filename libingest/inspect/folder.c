#include "inspect/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "report/stored.h"
#include "source/walk.h"
#include "store/output.h"

enum { MOST_TABLES_NAMED = 8 };

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static int is_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int backwards(const struct dirent **a, const struct dirent **b) {
    return ki_natural_compare((*b)->d_name, (*a)->d_name);
}

/* Adds the paths of the folder's entries, the last one first. */
static kingest_status add_entries(const char *folder, kingest_strings *paths, kingest_error *err) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_entry, backwards);
    if (count < 0)
        return ki_fail_disk(err, "list", folder);
    kingest_status status = KINGEST_OK;
    for (int i = 0; i < count; i++) {
        if (status == KINGEST_OK)
            status = ki_strings_add(paths, err, "%s%s%s", folder, ki_slash_after(folder),
                                    entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return status;
}

kingest_status ki_file_walk_start(ki_file_walk *walk, const char *path, kingest_error *err) {
    ki_strings_free(&walk->waiting);
    return is_folder(path) ? add_entries(path, &walk->waiting, err)
                           : ki_strings_add(&walk->waiting, err, "%s", path);
}

kingest_status ki_file_walk_next(ki_file_walk *walk, char **path, kingest_error *err) {
    for (*path = NULL; walk->waiting.count;) {
        char *next = (char *)walk->waiting.items[--walk->waiting.count];
        if (!ki_is_real_folder(next)) {
            *path = next;
            break;
        }
        kingest_status status = add_entries(next, &walk->waiting, err);
        free(next);
        KI_TRY(status);
    }
    return KINGEST_OK;
}

void ki_file_walk_free(ki_file_walk *walk) {
    ki_strings_free(&walk->waiting);
}

/* Whether parts lie in the folder, or in partitions below it. */
static bool is_table(const char *path) {
    DIR *folder = opendir(path);
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        char *below = strchr(name, '=') ? ki_format("%s/%s", path, name) : NULL;
        found = below ? ki_is_real_folder(below) && is_table(below)
                      : ki_starts_with(name, "part-") && ki_has_suffix(name, KI_PART_SUFFIX);
        free(below);
    }
    if (folder)
        (void)closedir(folder); /* read only */
    return found;
}

static kingest_status add_tables_of(const char *out, kingest_strings *tables, kingest_error *err) {
    char *report = ki_format("%s/" KI_REPORT_FILE, out);
    if (!report)
        return ki_out_of_memory(err);
    kingest_strings paths = {0};
    kingest_status status = access(report, F_OK) ? KINGEST_OK : add_entries(out, &paths, err);
    for (size_t i = paths.count; i-- && status == KINGEST_OK;)
        if (strcmp(ki_base_name(paths.items[i]), KI_FILES_FOLDER) != 0 && is_table(paths.items[i]))
            status = ki_strings_add(tables, err, "%s", paths.items[i]);
    ki_strings_free(&paths);
    free(report);
    return status;
}

/* Lists some of the tables after the error's message. */
static kingest_status name_some(kingest_strings tables, kingest_error *err) {
    for (size_t i = 0; i < KI_MIN(tables.count, MOST_TABLES_NAMED); i++)
        ki_error_set(err, KINGEST_EUSAGE, "%s%s %s", err->message, i ? "," : ":", tables.items[i]);
    return KINGEST_EUSAGE;
}

/* A mistyped OUT/TABLE must not be taken for the name of a dataset. */
static kingest_status check_absent(const char *path, kingest_error *err) {
    const char *name = ki_base_name(path);
    if (name == path || strpbrk(name, KI_GLOB_MARKS))
        return KINGEST_OK;
    char *out = strndup(path, (size_t)(name - path));
    kingest_strings tables = {0};
    kingest_status status = out ? add_tables_of(out, &tables, err) : ki_out_of_memory(err);
    if (tables.count) {
        ki_error_set(err, KINGEST_EUSAGE, "%s does not exist. Name one of the tables", path);
        status = name_some(tables, err);
    }
    ki_strings_free(&tables);
    free(out);
    return status;
}

kingest_status ki_find_tables(const char *path, kingest_strings *tables, kingest_error *err) {
    if (access(path, F_OK) != 0)
        return check_absent(path, err);
    bool folder = is_folder(path);
    if (folder ? is_table(path) : ki_has_suffix(path, KI_PART_SUFFIX))
        return ki_strings_add(tables, err, "%s", path);
    return folder ? add_tables_of(path, tables, err) : KINGEST_OK;
}

static kingest_status refuse_choice(const char *path, kingest_strings tables, kingest_error *err) {
    if (!tables.count)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s %s. Name a table that kingest ingest wrote, as OUT/TABLE", path,
                       access(path, F_OK) ? "does not exist" : "is not a table");
    ki_error_set(err, KINGEST_EUSAGE, "%s holds %zu tables. Name one", path, tables.count);
    return name_some(tables, err);
}

kingest_status ki_find_table(const char *path, char **table, kingest_error *err) {
    kingest_strings tables = {0};
    kingest_status status = ki_find_tables(path, &tables, err);
    *table = NULL;
    if (status == KINGEST_OK && tables.count != 1)
        status = refuse_choice(path, tables, err);
    else if (status == KINGEST_OK)
        *table = (char *)tables.items[--tables.count];
    ki_strings_free(&tables);
    return status;
}

char *ki_table_name_of(const char *path) {
    char *whole = realpath(path, NULL), *name = strdup(ki_base_name(whole ? whole : path));
    free(whole);
    return name;
}
