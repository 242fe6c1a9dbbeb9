#include "cache.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "text_file.h"

#define IN_NAMES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/"
#define SLASH_IN_FILES '+'

enum { LARGEST_FILE = 256 * 1024 };

static void replace(char *text, char old, char new) {
    while ((text = strchr(text, old)))
        *text = new;
}

/* The folder itself for "". No URL passes, so no signature or password is ever kept. */
static bool find_path(const char *source, char path[PATH_MAX]) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool own = cache && *cache == '/';
    if ((!own && !home) || source[strspn(source, IN_NAMES)] || *source == '-')
        return false;
    int length = snprintf(path, PATH_MAX, "%s%s/kingest/%s", own ? cache : home,
                          own ? "" : "/.cache", source);
    if (length >= PATH_MAX)
        return false;
    replace(path + length - strlen(source), '/', SLASH_IN_FILES);
    return true;
}

static void make_parents(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, 0700);
    }
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Takes `text` apart. Leaves out repeats, and what does not fit. */
static void write_sorted(FILE *file, char *text) {
    char **lines = calloc(strlen(text) / 2 + 1, sizeof *lines), *rest;
    size_t count = 0, size = 0;
    if (!lines)
        return;
    while ((lines[count] = strtok_r(count ? NULL : text, "\n", &rest)))
        count++;
    qsort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count && size + strlen(lines[i]) < LARGEST_FILE; i++)
        if (i == 0 || strcmp(lines[i - 1], lines[i]) != 0)
            size += (size_t)fprintf(file, "%s\n", lines[i]);
    free(lines);
}

void cli_cache_add(const char *source, const char *lines) {
    char path[PATH_MAX], *all;
    if (!find_path(source, path))
        return;
    char *earlier = cli_read_text(path);
    if (asprintf(&all, "%s%s", earlier ? earlier : "", lines) >= 0) {
        make_parents(path);
        FILE *file = fopen(path, "we");
        if (file) {
            write_sorted(file, all);
            (void)fclose(file);
        }
        free(all);
    }
    free(earlier);
}

void cli_cache_read(const char *source, char kind, cli_receiver to) {
    char path[PATH_MAX], *text = find_path(source, path) ? cli_read_text(path) : NULL;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (rest && *line == kind)
            to.take(to.user, line + 1);
    free(text);
}

void cli_cache_list(cli_receiver to) {
    char path[PATH_MAX];
    DIR *folder = find_path("", path) ? opendir(path) : NULL;
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));) {
        replace(entry->d_name, SLASH_IN_FILES, '/');
        if (entry->d_name[0] != '.')
            to.take(to.user, entry->d_name);
    }
    (void)closedir(folder);
}
