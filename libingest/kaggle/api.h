/* Calls to Kaggle's RPC API, signed with the user's credential. */
#pragma once

#include "kaggle/credential.h"
#include "source/http.h"

#define KI_COMPETITIONS "competitions.CompetitionApiService/"
#define KI_DATASETS "datasets.DatasetApiService/"

typedef struct {
    ki_http *http;
    ki_credential credential;
    char *base; /* with no slash at its end */
} ki_api;

typedef struct {
    long status; /* of a refusal, also one that came in the body of a 200; else 0 */
    cJSON *json;
    char *location; /* where a Download method redirects to */
} ki_reply;

/* Close `out` whatever the result. */
kingest_status ki_api_open(ki_watch *watch, ki_api *out, kingest_error *err);
void ki_api_close(ki_api *api);

/* Takes `request` over; NULL means that memory ran out. Retries what may pass. Messages begin with
 * `label`. A 401 is explained here; the caller knows best what a 403 or a 404 means. Free `out`
 * whatever the result. */
kingest_status ki_api_call(ki_api *api, const char *method, cJSON *request, const char *label,
                           ki_reply *out, kingest_error *err);
void ki_reply_free(ki_reply *reply);

/* Asks Kaggle whose the credential is. */
kingest_status ki_api_user(ki_api *api, char *name, size_t capacity, kingest_error *err);
