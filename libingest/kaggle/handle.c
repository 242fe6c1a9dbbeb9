#include "kaggle/handle.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/text.h"
#include "source/url.h"

#define SLUG_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

/* Steps over `word` if it is the whole of the next segment, or of the next few. */
static bool take_word(const char **text, const char *word) {
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || !strchr("/?#", (*text)[length]))
        return false;
    *text += length + ((*text)[length] == '/');
    return true;
}

static bool take_slug(const char **text, char *slug) {
    size_t length = strspn(*text, SLUG_CHARACTERS);
    if (length == 0 || length >= KI_SLUG_SIZE || **text == '-')
        return false;
    snprintf(slug, KI_SLUG_SIZE, "%.*s", (int)length, *text);
    return take_word(text, slug);
}

static bool read_version(const char *text, size_t length, int *version) {
    if (length == 0 || length > 9 || strspn(text, "0123456789") != length)
        return false;
    *version = (int)strtol(text, NULL, 10);
    return *version > 0;
}

static bool take_version(const char **text, int *version) {
    char digits[KI_SLUG_SIZE];
    return take_slug(text, digits) && read_version(digits, strlen(digits), version);
}

/* owner/slug, and then any /versions/N. */
static bool take_dataset(const char **text, ki_handle *out) {
    out->kind = KI_DATASET;
    if (!take_slug(text, out->owner) || !take_slug(text, out->slug))
        return false;
    bool versioned = take_word(text, "versions") || take_word(text, "version");
    return !versioned || take_version(text, &out->version);
}

static bool parse_name(const char *text, kingest_source_kind kind, ki_handle *out) {
    out->kind = kind == KINGEST_SOURCE_DATASET ? KI_DATASET : KI_COMPETITION;
    return take_slug(&text, out->slug) && !*text;
}

static bool parse_dataset_name(const char *text, ki_handle *out) {
    if (!take_dataset(&text, out))
        return false;
    return !*text || (!out->version && take_version(&text, &out->version) && !*text);
}

/* The path of a URL on kaggle.com, with or without its scheme; else NULL. */
static const char *kaggle_path(const char *text) {
    if (ki_url_is_web(text))
        text = strstr(text, "//") + 2;
    return take_word(&text, "www.kaggle.com") || take_word(&text, "kaggle.com") ? text : NULL;
}

static bool parse_page(const char *path, ki_handle *out) {
    static const char *const others[] = {"api",     "benchmarks",  "code",  "discussion", "docs",
                                         "kernels", "discussions", "learn", "models"};
    static const char version_query[] = "datasetVersionNumber=";
    if (take_word(&path, "competitions") || take_word(&path, "c") ||
        take_word(&path, "api/v1/competitions/data/download-all")) {
        out->kind = KI_COMPETITION;
        return take_slug(&path, out->slug);
    }
    if (!take_word(&path, "datasets") && !take_word(&path, "api/v1/datasets/download"))
        for (size_t i = 0; i < KI_COUNT(others); i++)
            if (take_word(&path, others[i]))
                return false;
    if (!take_dataset(&path, out))
        return false;
    const char *query = strstr(path, version_query);
    if (query)
        query += strlen(version_query);
    return !query || read_version(query, strcspn(query, "&#"), &out->version);
}

static bool exists(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0;
}

/* "data/train" is a mistyped path rather than a dataset where "data" is a folder. */
static bool starts_in_a_folder(const ki_handle *handle) {
    char folder[KI_SLUG_SIZE + 1];
    snprintf(folder, sizeof folder, "%s/", handle->owner);
    return exists(folder);
}

static bool parse_unforced(const char *spec, ki_handle *out) {
    if (ki_has_suffix(spec, "/"))
        return false;
    return parse_name(spec, KINGEST_SOURCE_AUTO, out) ||
           (parse_dataset_name(spec, out) && !starts_in_a_folder(out));
}

static kingest_status parse_forced(const char *spec, kingest_source_kind kind, ki_handle *out,
                                   kingest_error *err) {
    bool dataset = kind == KINGEST_SOURCE_DATASET;
    if (parse_name(spec, kind, out) || (dataset && parse_dataset_name(spec, out)))
        return KINGEST_OK;
    return ki_fail(err, KINGEST_EUSAGE, "%s",
                   dataset ? "-d takes OWNER/NAME, OWNER/NAME/versions/N or a dataset's URL"
                           : "-c takes a competition's name, such as titanic, or its URL");
}

kingest_status ki_handle_parse(const char *spec, kingest_source_kind kind, ki_handle *out,
                               kingest_error *err) {
    *out = (ki_handle){.kind = KI_LOCAL};
    if (kind == KINGEST_SOURCE_AUTO && exists(spec))
        return KINGEST_OK;
    const char *page = kaggle_path(spec);
    if (page && !parse_page(page, out))
        return ki_fail(err, KINGEST_EUSAGE,
                       "that Kaggle page is no competition or dataset. Their URLs begin "
                       "kaggle.com/competitions/NAME or kaggle.com/datasets/OWNER/NAME");
    if (page)
        return KINGEST_OK;
    if (kind != KINGEST_SOURCE_AUTO)
        return parse_forced(spec, kind, out, err);
    if (ki_url_is_web(spec))
        out->kind = KI_URL;
    else if (strstr(spec, "://"))
        return ki_fail(err, KINGEST_EUSAGE, "only http:// and https:// URLs can be read");
    else if (!parse_unforced(spec, out))
        out->kind = KI_LOCAL;
    return KINGEST_OK;
}
