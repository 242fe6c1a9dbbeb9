/* From a local SRC to the files that it stands for. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "source/names.h"
#include "source/walk.h"

typedef struct {
    ki_input *input;
    ki_watch *watch;
    ki_buffer path;
    size_t hidden;    /* the bytes of `path` that members do not show */
    const char *tail; /* a glob that must match the end of a file's path, or NULL */
} listing;

/* The folders above the one being listed. A link to one of them is a loop. */
typedef struct ancestor {
    const struct stat *info;
    const struct ancestor *parent;
} ancestor;

static kingest_status fail_to_open(const char *path, kingest_error *err) {
    return ki_fail(err, KINGEST_EUSAGE, "cannot open %s: %s", path, strerror(errno));
}

static bool ends_in_match(const char *path, const char *glob) {
    for (; path; path = strchr(path, '/')) {
        path += *path == '/';
        if (fnmatch(glob, path, FNM_PATHNAME) == 0)
            return true;
    }
    return false;
}

static kingest_status add_file(listing *list, const struct stat *info, kingest_error *err) {
    const char *path = ki_buffer_string(&list->path);
    if (ki_is_litter(path) || (list->tail && !ends_in_match(path, list->tail)))
        return KINGEST_OK;
    ki_local_file *file = KI_ADD(list->input->files, list->input->file_count);
    if (!file)
        return ki_out_of_memory(err);
    *file = (ki_local_file){strdup(path), list->hidden, ki_stamp_of(info, 0)};
    return file->path ? KINGEST_OK : ki_out_of_memory(err);
}

static bool is_own_output(listing *list) {
    size_t size = list->path.size;
    ki_buffer_text(&list->path, "/" KI_STATE_FOLDER);
    bool found = access(ki_buffer_string(&list->path), F_OK) == 0;
    list->path.size = size;
    if (found)
        ki_watch_note(list->watch, "%s is skipped, as kingest wrote it. To read it, name it as SRC",
                      ki_buffer_string(&list->path));
    return found;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return ki_natural_compare((*a)->d_name, (*b)->d_name);
}

static kingest_status add_path(listing *list, const ancestor *above, kingest_error *err);

static kingest_status add_folder(listing *list, const ancestor *self, kingest_error *err) {
    struct dirent **entries;
    const char *path = ki_buffer_string(&list->path);
    int count = scandir(path, &entries, is_visible, compare_entries);
    if (count < 0)
        return fail_to_open(path, err);
    if (!ki_has_suffix(path, "/"))
        ki_buffer_byte(&list->path, '/');
    size_t size = list->path.size;
    kingest_status status = KINGEST_OK;
    for (int i = 0; i < count; i++) {
        list->path.size = size;
        ki_buffer_text(&list->path, entries[i]->d_name);
        free(entries[i]);
        if (status == KINGEST_OK)
            status = add_path(list, self, err);
    }
    free(entries);
    return status;
}

static kingest_status add_path(listing *list, const ancestor *above, kingest_error *err) {
    KI_TRY(ki_watch_check(list->watch, err));
    KI_TRY(ki_buffer_check(&list->path, err));
    struct stat info;
    const char *path = ki_buffer_string(&list->path);
    if (stat(path, &info) != 0) /* a link that leads nowhere is no file */
        return errno == ENOENT || errno == ELOOP ? KINGEST_OK : fail_to_open(path, err);
    if (S_ISREG(info.st_mode))
        return add_file(list, &info, err);
    if (!S_ISDIR(info.st_mode) || is_own_output(list))
        return KINGEST_OK;
    for (const ancestor *folder = above; folder; folder = folder->parent)
        if (folder->info->st_dev == info.st_dev && folder->info->st_ino == info.st_ino)
            return KINGEST_OK;
    return add_folder(list, &(ancestor){&info, above}, err);
}

static int compare_paths(const void *a, const void *b) {
    return ki_natural_compare(*(char *const *)a, *(char *const *)b);
}

static kingest_status add_matches(listing *list, const char *pattern, kingest_error *err) {
    glob_t found = {0};
    int result = glob(pattern, GLOB_NOSORT | GLOB_BRACE | GLOB_TILDE, NULL, &found);
    kingest_status status = result == GLOB_NOSPACE ? ki_out_of_memory(err) : KINGEST_OK;
    if (result == 0)
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_paths);
    for (size_t i = 0; status == KINGEST_OK && i < found.gl_pathc; i++) {
        list->path.size = 0;
        ki_buffer_text(&list->path, found.gl_pathv[i]);
        status = add_path(list, NULL, err);
    }
    globfree(&found);
    return status;
}

/* glob() knows no "**": list all below what comes before it, and keep what ends like the rest. */
static kingest_status add_glob(listing *list, const char *spec, kingest_error *err) {
    const char *deep = strstr(spec, "**/");
    if (!deep)
        return add_matches(list, spec, err);
    list->tail = deep[3] ? deep + 3 : NULL;
    char *top = ki_format("%.*s*", (int)(deep - spec), spec);
    kingest_status status = top ? add_matches(list, top, err) : ki_out_of_memory(err);
    free(top);
    return status;
}

/* Names and places the input after the folder that `length` bytes of `path` lead to. */
static kingest_status name_after_folder(ki_input *input, const char *path, size_t length,
                                        kingest_error *err) {
    char *folder = length ? strndup(path, length) : strdup(".");
    char *real = folder ? realpath(folder, NULL) : NULL;
    input->name = strdup(real && real[1] ? ki_base_name(real) : "data");
    uint32_t place = real ? ki_place_of(real) : 0;
    for (size_t i = 0; i < input->file_count; i++)
        input->files[i].stamp.place = place;
    free(real);
    free(folder);
    return input->name ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status open_glob(listing *list, const char *spec, kingest_error *err) {
    KI_TRY(add_glob(list, spec, err));
    if (!list->input->file_count)
        return ki_fail(err, KINGEST_EUSAGE, "no file matches %s", spec);
    const char *slash = memrchr(spec, '/', strcspn(spec, KI_GLOB_MARKS));
    return name_after_folder(list->input, spec, slash ? (size_t)(slash - spec) + 1 : 0, err);
}

static kingest_status open_folder(listing *list, const char *spec, const struct stat *info,
                                  kingest_error *err) {
    ki_buffer_text(&list->path, spec);
    list->hidden = strlen(spec) + !ki_has_suffix(spec, "/");
    KI_TRY(ki_buffer_check(&list->path, err));
    KI_TRY(add_folder(list, &(ancestor){info, NULL}, err));
    return name_after_folder(list->input, spec, strlen(spec), err);
}

kingest_status ki_input_name_after_blob(ki_input *input, kingest_error *err) {
    const char *base = ki_base_name(input->blob->name);
    size_t length = ki_unpacked_length(base);
    const char *dot = memrchr(base, '.', length);
    input->name = strndup(base, dot && dot > base ? (size_t)(dot - base) : length);
    input->named = true;
    return input->name ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status open_file(ki_input *input, const char *path, ki_watch *watch,
                                kingest_error *err) {
    ki_buffer shown = {0};
    kingest_status status = ki_append_name(&shown, ki_span_of(path ? path : "stdin"), err);
    if (status == KINGEST_OK)
        status = ki_file_open(path, ki_buffer_string(&shown), NULL, watch, &input->blob, err);
    ki_buffer_free(&shown);
    KI_TRY(status);
    return ki_input_name_after_blob(input, err);
}

kingest_status ki_input_open_local(const char *spec, ki_watch *watch, ki_input *out,
                                   kingest_error *err) {
    *out = (ki_input){0};
    listing list = {.input = out, .watch = watch};
    struct stat info;
    kingest_status status;
    if (!strcmp(spec, "-") || !strcmp(spec, "/dev/stdin"))
        status = open_file(out, NULL, watch, err);
    else if (stat(spec, &info) != 0)
        status =
            strpbrk(spec, KI_GLOB_MARKS) ? open_glob(&list, spec, err) : fail_to_open(spec, err);
    else if (S_ISDIR(info.st_mode))
        status = open_folder(&list, spec, &info, err);
    else
        status = open_file(out, spec, watch, err);
    ki_buffer_free(&list.path);
    if (status != KINGEST_OK)
        ki_input_close(out);
    return status;
}

void ki_input_close(ki_input *input) {
    for (size_t i = 0; i < input->file_count; i++)
        free(input->files[i].path);
    free(input->files);
    free(input->name);
    ki_blob_free(input->blob);
    *input = (ki_input){0};
}

bool ki_input_repeatable(const ki_input *input) {
    return !input->blob || input->blob->repeatable;
}
