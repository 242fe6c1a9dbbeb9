/* Checking the credential in use, and installing a new one. */
#include <stdio.h>
#include <stdlib.h>

#include "base/env.h"
#include "base/files.h"
#include "base/text.h"
#include "kaggle/api.h"
#include "kingest/kaggle.h"

static void describe(const ki_credential *credential, const char *place, kingest_account *out) {
    static const char *const kinds[] = {
        [KI_TOKEN] = "token", [KI_KEY] = "key", [KI_OAUTH] = "oauth"};
    out->kind = kinds[credential->kind];
    snprintf(out->place, sizeof out->place, "%s", place);
}

kingest_status kingest_auth_check(const kingest_monitor *monitor, kingest_account *out,
                                  kingest_error *err) {
    ki_watch watch;
    ki_watch_init(&watch, monitor);
    ki_api api;
    kingest_status status = ki_api_open(&watch, &api, err);
    if (status == KINGEST_OK)
        status = ki_api_user(&api, out->user, sizeof out->user, err);
    if (status == KINGEST_OK)
        describe(&api.credential, api.credential.place, out);
    ki_api_close(&api);
    ki_watch_destroy(&watch);
    return status;
}

static kingest_status write_private(char *path, const char *text, kingest_error *err) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    kingest_status status = ki_make_folders(path, 0700, err);
    *slash = '/';
    if (status == KINGEST_OK)
        status = ki_replace_file(path, text, strlen(text), 0600, err);
    if (status != KINGEST_OK && ki_getenv("KAGGLE_CONFIG_DIR"))
        return ki_fail(err, status, "%s. Unset KAGGLE_CONFIG_DIR to use your home folder",
                       err->message);
    return status;
}

/* Looking for the credential in use also proves that the new file is private. */
static kingest_status note_if_outranked(const char *path, ki_watch *watch, kingest_error *err) {
    ki_credential used;
    kingest_status status = ki_credential_find(watch, &used, err);
    if (status == KINGEST_OK && used.place && strcmp(used.place, path) != 0)
        ki_watch_note(watch, "the credential in %s comes first. Remove it to use the new one",
                      used.place);
    ki_credential_free(&used);
    return status;
}

static kingest_status install(const ki_credential *credential, const char *text, ki_watch *watch,
                              kingest_account *out, kingest_error *err) {
    char *path;
    KI_TRY(ki_credential_path(credential->kind, &path, err));
    describe(credential, path, out);
    snprintf(out->user, sizeof out->user, "%s", credential->user);
    kingest_status status =
        write_private(path, credential->kind == KI_TOKEN ? credential->secret : text, err);
    if (status == KINGEST_OK)
        status = note_if_outranked(path, watch, err);
    free(path);
    return status;
}

kingest_status kingest_auth_install(const char *text, const char *origin,
                                    const kingest_monitor *monitor, kingest_account *out,
                                    kingest_error *err) {
    ki_watch watch;
    ki_watch_init(&watch, monitor);
    ki_credential credential;
    kingest_status status = ki_credential_parse(text, origin, &credential, err);
    if (status == KINGEST_OK)
        status = install(&credential, text, &watch, out, err);
    ki_credential_free(&credential);
    ki_watch_destroy(&watch);
    return status;
}
