#include "kaggle/credential.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/env.h"
#include "base/files.h"
#include "base/text.h"

#define BLANKS " \t\r\n"
#define FOR_OTHERS (S_IRGRP | S_IWGRP | S_IROTH | S_IWOTH)

void ki_credential_free(ki_credential *credential) {
    free(credential->place);
    free(credential->secret);
    free(credential->user);
    cJSON_Delete(credential->file);
    *credential = (ki_credential){0};
}

bool ki_is_token(const char *text) {
    while (*text > ' ' && *text <= '~')
        text++;
    return !*text;
}

static char *trimmed_copy(const char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    return strndup(text, length);
}

static kingest_status fail_malformed(const char *place, kingest_error *err) {
    return ki_fail(err, KINGEST_EAUTH,
                   "%s holds neither a token nor a username and key. " KI_GET_A_TOKEN, place);
}

static kingest_status fill(ki_credential *out, ki_credential_kind kind, const char *place,
                           const char *user, const char *secret, kingest_error *err) {
    out->kind = kind;
    out->place = strdup(place);
    out->user = trimmed_copy(user);
    out->secret = trimmed_copy(secret);
    if (!out->place || !out->user || !out->secret)
        return ki_out_of_memory(err);
    /* People paste a token where the key used to go, and Kaggle refuses it as a password. */
    if (ki_starts_with(out->secret, "KGAT_") && kind == KI_KEY)
        out->kind = KI_TOKEN;
    bool complete = (*out->secret || kind == KI_OAUTH) && (*out->user || out->kind != KI_KEY);
    return complete && ki_is_token(out->secret) ? KINGEST_OK : fail_malformed(place, err);
}

kingest_status ki_credential_parse(const char *text, const char *place, ki_credential *out,
                                   kingest_error *err) {
    *out = (ki_credential){0};
    if (!strpbrk(text, "{\","))
        return fill(out, KI_TOKEN, place, "", text, err);
    out->file = cJSON_Parse(text);
    bool oauth = *ki_json_text(out->file, "refresh_token");
    return fill(out, oauth ? KI_OAUTH : KI_KEY, place, ki_json_text(out->file, "username"),
                ki_json_text(out->file, oauth ? "access_token" : "key"), err);
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static char *key_path(const char *home) {
    const char *chosen = ki_getenv("KAGGLE_CONFIG_DIR"), *xdg = ki_getenv("XDG_CONFIG_HOME");
    if (chosen)
        return ki_format("%s/kaggle.json", chosen);
    char *folder = ki_format("%s/.kaggle", home);
    bool classic = !folder || exists(folder);
    free(folder);
    if (classic)
        return ki_format("%s/.kaggle/kaggle.json", home);
    return xdg ? ki_format("%s/kaggle/kaggle.json", xdg)
               : ki_format("%s/.config/kaggle/kaggle.json", home);
}

kingest_status ki_credential_path(ki_credential_kind kind, char **out, kingest_error *err) {
    const char *home = ki_getenv("HOME") ? ki_getenv("HOME") : "/nonexistent";
    const char *name = kind == KI_OAUTH ? "credentials.json" : "access_token";
    *out = kind == KI_KEY ? key_path(home) : ki_format("%s/.kaggle/%s", home, name);
    return *out ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status refuse_shared(const char *path, const char *variable, kingest_error *err) {
    ki_buffer command = {0};
    if (variable)
        ki_buffer_printf(&command, "unset %s; ", variable);
    ki_buffer_text(&command, "kingest auth ");
    ki_append_shell_word(&command, path);
    ki_error_set(err, KINGEST_EAUTH,
                 "other users can read or change %s, and it cannot be set to 0600. Install a "
                 "private copy with: %s",
                 path, ki_buffer_string(&command));
    ki_buffer_free(&command);
    return KINGEST_EAUTH;
}

/* Appends nothing if there is no such file. `variable` is what pointed to it, or NULL. */
static kingest_status read_private(const char *path, const char *variable, ki_watch *watch,
                                   ki_buffer *text, kingest_error *err) {
    struct stat info;
    if (stat(path, &info) != 0)
        return KINGEST_OK;
    if (S_ISREG(info.st_mode) && (info.st_mode & FOR_OTHERS)) {
        /* Some mounts accept the change and ignore it. */
        if (chmod(path, 0600) != 0 || stat(path, &info) != 0 || (info.st_mode & FOR_OTHERS))
            return refuse_shared(path, variable, err);
        ki_watch_note(watch, "other users could read or change %s, so it is now set to 0600", path);
    }
    if (ki_read_file(path, KI_CREDENTIAL_LIMIT, text, err) != KINGEST_OK)
        return ki_fail(err, KINGEST_EAUTH, "%s", err->message);
    return KINGEST_OK;
}

static bool is_blank(ki_buffer *text) {
    const char *contents = ki_buffer_string(text);
    return !contents[strspn(contents, BLANKS)];
}

static kingest_status from_file(const char *path, const char *variable, ki_watch *watch,
                                ki_credential *out, kingest_error *err) {
    ki_buffer text = {0};
    kingest_status status = read_private(path, variable, watch, &text, err);
    if (status == KINGEST_OK && !is_blank(&text))
        status = ki_credential_parse(ki_buffer_string(&text), path, out, err);
    ki_buffer_free(&text);
    return status;
}

static kingest_status from_home(ki_credential_kind kind, const char *suffix, ki_watch *watch,
                                ki_credential *out, kingest_error *err) {
    char *stem;
    KI_TRY(ki_credential_path(kind, &stem, err));
    char *path = ki_format("%s%s", stem, suffix);
    kingest_status status = path ? from_file(path, NULL, watch, out, err) : ki_out_of_memory(err);
    free(path);
    free(stem);
    return status;
}

static kingest_status from_token_variables(ki_watch *watch, ki_credential *out,
                                           kingest_error *err) {
    const char *notebook = ki_getenv("KAGGLE_API_V1_TOKEN"), *token = ki_getenv("KAGGLE_API_TOKEN");
    if (notebook && ki_getenv("KAGGLE_KERNEL_RUN_TYPE") && ki_getenv("KAGGLE_DATA_PROXY_URL"))
        KI_TRY(from_file(notebook, "KAGGLE_API_V1_TOKEN", watch, out, err));
    if (out->kind != KI_ANONYMOUS || !token)
        return KINGEST_OK;
    return exists(token) ? from_file(token, "KAGGLE_API_TOKEN", watch, out, err)
                         : fill(out, KI_TOKEN, "KAGGLE_API_TOKEN", "", token, err);
}

/* Each of the two variables overrides its own key of kaggle.json. A file with neither key holds
 * only settings. */
static kingest_status overlay_key(const char *path, ki_buffer *text, ki_credential *out,
                                  kingest_error *err) {
    const char *user = ki_getenv("KAGGLE_USERNAME"), *key = ki_getenv("KAGGLE_KEY");
    const char *place = key ? "KAGGLE_KEY" : path;
    cJSON *file = cJSON_Parse(ki_buffer_string(text));
    user = user ? user : ki_json_text(file, "username");
    key = key ? key : ki_json_text(file, "key");
    kingest_status status = KINGEST_OK;
    if (*key && !*user && place != path && !ki_starts_with(key, "KGAT_"))
        status = ki_fail(err, KINGEST_EAUTH, "KAGGLE_KEY is set, so set KAGGLE_USERNAME too");
    else if (*key)
        status = fill(out, KI_KEY, place, user, key, err);
    else if (!cJSON_IsObject(file) && !is_blank(text))
        status = fail_malformed(path, err);
    cJSON_Delete(file);
    return status;
}

static kingest_status from_key(ki_watch *watch, ki_credential *out, kingest_error *err) {
    const char *user = ki_getenv("KAGGLE_USERNAME"), *key = ki_getenv("KAGGLE_KEY");
    if (user && key)
        return fill(out, KI_KEY, "KAGGLE_USERNAME and KAGGLE_KEY", user, key, err);
    char *path;
    KI_TRY(ki_credential_path(KI_KEY, &path, err));
    ki_buffer text = {0};
    const char *variable = ki_getenv("KAGGLE_CONFIG_DIR") ? "KAGGLE_CONFIG_DIR" : NULL;
    kingest_status status = read_private(path, variable, watch, &text, err);
    if (status == KINGEST_OK)
        status = overlay_key(path, &text, out, err);
    ki_buffer_free(&text);
    free(path);
    return status;
}

kingest_status ki_credential_find(ki_watch *watch, ki_credential *out, kingest_error *err) {
    *out = (ki_credential){0};
    KI_TRY(from_token_variables(watch, out, err));
    if (out->kind == KI_ANONYMOUS)
        KI_TRY(from_home(KI_TOKEN, "", watch, out, err));
    if (out->kind == KI_ANONYMOUS)
        KI_TRY(from_home(KI_TOKEN, ".txt", watch, out, err));
    if (out->kind == KI_ANONYMOUS)
        KI_TRY(from_key(watch, out, err));
    if (out->kind == KI_ANONYMOUS)
        KI_TRY(from_home(KI_OAUTH, "", watch, out, err));
    return KINGEST_OK;
}
