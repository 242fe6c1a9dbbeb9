#include "kaggle/download.h"

#include <stdlib.h>

#include "base/text.h"
#include "kaggle/api.h"
#include "kaggle/link.h"
#include "source/http_blob.h"
#include "source/select.h"
#include "source/walk.h"

#define FILES_IN_A_PAGE 200
#define MOST_PAGES 10

typedef struct {
    ki_remote remote;
    ki_api api;
    ki_handle handle;
    char *file; /* "" for the archive */
    ki_link link;
    bool *missing; /* while it is being opened: set if Kaggle knows no such file */
} kaggle_object;

static cJSON *request_about(const ki_handle *handle) {
    cJSON *request = cJSON_CreateObject();
    if (handle->kind == KI_COMPETITION)
        return ki_json_with(request, "competitionName", handle->slug);
    request = ki_json_with(request, "ownerSlug", handle->owner);
    request = ki_json_with(request, "datasetSlug", handle->slug);
    return ki_json_with_count(request, "datasetVersionNumber", (uint64_t)handle->version);
}

/* Kaggle also answers 403 for what does not exist, so the advice covers both. */
static kingest_status explain_refusal(const kaggle_object *object, long status,
                                      kingest_error *err) {
    const ki_handle *handle = &object->handle;
    const ki_credential *credential = &object->api.credential;
    bool competition = handle->kind == KI_COMPETITION;
    const char *search = competition ? "kingest search" : "kingest search --datasets";
    if (status == 404)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s, and no file or folder has that name. Look for it with: %s %s",
                       err->message, search, handle->slug);
    if (credential->kind == KI_ANONYMOUS)
        return ki_fail(err, KINGEST_EAUTH,
                       "%s. Either the name is wrong (try: %s %s), or it needs a credential and "
                       "none was found. " KI_GET_A_TOKEN,
                       err->message, search, handle->slug);
    if (competition)
        return ki_fail(err, KINGEST_EAUTH,
                       "%s. Accept the rules at https://www.kaggle.com/competitions/%s/rules with "
                       "the account in %s. If there is no such page, try: %s %s",
                       err->message, handle->slug, credential->place, search, handle->slug);
    return ki_fail(err, KINGEST_EAUTH,
                   "%s. Either the name is wrong (try: %s %s), or it is private and not shared "
                   "with the account in %s",
                   err->message, search, handle->slug, credential->place);
}

static kingest_status call(kaggle_object *object, const char *method, cJSON *request,
                           ki_reply *reply, kingest_error *err) {
    kingest_status status =
        ki_api_call(&object->api, method, request, object->remote.label, reply, err);
    bool refused = reply->status == 403 || reply->status == 404;
    return refused ? explain_refusal(object, reply->status, err) : status;
}

static kingest_status ask_for_url(ki_remote *self, char **url, kingest_error *err) {
    kaggle_object *object = (kaggle_object *)self;
    const char *method = object->handle.kind == KI_DATASET ? KI_DATASETS "DownloadDataset"
                         : *object->file                   ? KI_COMPETITIONS "DownloadDataFile"
                                                           : KI_COMPETITIONS "DownloadDataFiles";
    cJSON *request = ki_json_with(request_about(&object->handle), "fileName", object->file);
    ki_reply reply;
    kingest_status status = call(object, method, request, &reply, err);
    if (status == KINGEST_OK && !reply.location)
        status = ki_fail(err, KINGEST_ENET, "%s: Kaggle did not say where to get it", self->label);
    if (object->missing)
        *object->missing = *object->file && reply.status == 404;
    *url = reply.location;
    reply.location = NULL;
    ki_reply_free(&reply);
    return status;
}

static kingest_status locate(ki_remote *self, char **url, kingest_error *err) {
    return ki_link_locate(&((kaggle_object *)self)->link, self, ask_for_url, url, err);
}

static void free_object(ki_remote *self) {
    kaggle_object *object = (kaggle_object *)self;
    ki_api_close(&object->api);
    free(object->file);
    free(self->label);
    free(object);
}

static kingest_status prepare(kaggle_object *object, const char *file, ki_watch *watch,
                              kingest_error *err) {
    ki_handle *handle = &object->handle;
    KI_TRY(ki_api_open(watch, &object->api, err));
    if (handle->kind == KI_DATASET && !*handle->owner)
        KI_TRY(ki_api_user(&object->api, handle->owner, sizeof handle->owner, err));
    ki_buffer label = {0};
    ki_buffer_printf(&label, "%s%s%s", handle->owner, *handle->owner ? "/" : "", handle->slug);
    if (handle->version)
        ki_buffer_printf(&label, "/versions/%d", handle->version);
    if (file)
        ki_buffer_printf(&label, ": %s", file);
    object->remote.label = ki_buffer_take(&label);
    object->remote.http = object->api.http;
    object->file = strdup(file ? file : "");
    return object->remote.label && object->file ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status new_object(const ki_handle *handle, const char *file, ki_watch *watch,
                                 kaggle_object **out, kingest_error *err) {
    *out = malloc(sizeof **out);
    if (!*out)
        return ki_out_of_memory(err);
    **out = (kaggle_object){
        .remote = {.locate = locate, .free = free_object, .is_signed = true},
        .handle = *handle,
    };
    kingest_status status = prepare(*out, file, watch, err);
    if (status != KINGEST_OK)
        free_object(&(*out)->remote);
    return status;
}

/* Storage calls every bundle "archive.zip", and gives a single file without its folder. */
static char *local_name(const char *slug, const char *file, const char *stored) {
    if (file) {
        size_t length = strlen(ki_base_name(file));
        bool wrapped =
            ki_starts_with(stored, ki_base_name(file)) && strcmp(stored + length, ".zip") == 0;
        return ki_format("%s%s", file, wrapped ? ".zip" : "");
    }
    const char *extension = stored + ki_unpacked_length(stored);
    if (!*extension && strchr(stored, '.'))
        return strdup(stored);
    return ki_format("%s%s", slug, *extension ? extension : ".zip");
}

kingest_status ki_kaggle_download(const ki_handle *handle, const char *file, const char *links,
                                  ki_watch *watch, ki_blob **out, kingest_error *err) {
    *out = NULL;
    kaggle_object *object;
    KI_TRY(new_object(handle, file, watch, &object, err));
    bool missing = false;
    object->missing = &missing;
    object->link = (ki_link){links, watch, 0};
    kingest_status status = ki_download_open(&object->remote, out, err);
    if (status != KINGEST_OK)
        return missing ? KINGEST_OK : status;
    object->missing = NULL;
    return ki_download_rename(*out, local_name(handle->slug, file, (*out)->name), err);
}

static kingest_status list_matches(kaggle_object *object, const char *glob,
                                   kingest_strings *matches, bool *complete, kingest_error *err) {
    bool competition = object->handle.kind == KI_COMPETITION;
    const char *method =
        competition ? KI_COMPETITIONS "ListDataFiles" : KI_DATASETS "ListDatasetFiles";
    ki_reply reply = {0};
    kingest_status status = KINGEST_OK;
    for (int page = 0; status == KINGEST_OK && !*complete && page < MOST_PAGES; page++) {
        cJSON *request =
            ki_json_with_count(request_about(&object->handle), "pageSize", FILES_IN_A_PAGE);
        request = ki_json_with(request, "pageToken", ki_json_text(reply.json, "nextPageToken"));
        ki_reply_free(&reply);
        status = call(object, method, request, &reply, err);
        const cJSON *files = ki_json_field(reply.json, competition ? "files" : "datasetFiles");
        for (const cJSON *file = files ? files->child : NULL; file; file = file->next)
            if (status == KINGEST_OK && ki_member_matches(glob, ki_json_text(file, "name")))
                status = ki_strings_add(matches, err, "%s", ki_json_text(file, "name"));
        *complete = !*ki_json_text(reply.json, "nextPageToken");
    }
    ki_reply_free(&reply);
    return status;
}

kingest_status ki_kaggle_only_match(const ki_handle *handle, const char *glob, ki_watch *watch,
                                    char **out, kingest_error *err) {
    *out = NULL;
    kaggle_object *object;
    KI_TRY(new_object(handle, NULL, watch, &object, err));
    kingest_strings matches = {0};
    bool complete = false;
    kingest_status status = list_matches(object, glob, &matches, &complete, err);
    if (status == KINGEST_OK && complete && matches.count == 1 && !(*out = strdup(*matches.items)))
        status = ki_out_of_memory(err);
    ki_strings_free(&matches);
    free_object(&object->remote);
    return status;
}
