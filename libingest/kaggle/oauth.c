#include "kaggle/oauth.h"

#include <stdlib.h>
#include <time.h>

#include "base/files.h"

#define EXPIRY_FIELD "access_token_expiration"
#define TIME_FORMAT "%Y-%m-%dT%H:%M:%S"
#define MARGIN_SECONDS 60

/* The official client writes UTC. If another zone misleads this, a 401 brings the refresh. */
bool ki_oauth_expired(const ki_credential *credential) {
    struct tm expiry = {0};
    return !*credential->secret ||
           (strptime(ki_json_text(credential->file, EXPIRY_FIELD), TIME_FORMAT, &expiry) &&
            timegm(&expiry) < time(NULL) + MARGIN_SECONDS);
}

cJSON *ki_oauth_request(const ki_credential *credential) {
    cJSON *request =
        cJSON_Parse("{\"apiVersion\":\"API_VERSION_V1\",\"expirationDuration\":\"43200s\"}");
    return ki_json_with(request, "refreshToken", ki_json_text(credential->file, "refresh_token"));
}

static kingest_status save(ki_credential *credential, uint64_t lifetime, kingest_error *err) {
    time_t end = time(NULL) + (time_t)KI_MIN(lifetime, INT32_MAX);
    struct tm utc;
    char expiry[40];
    strftime(expiry, sizeof expiry, TIME_FORMAT "+00:00", gmtime_r(&end, &utc));
    credential->file = ki_json_with(credential->file, "access_token", credential->secret);
    credential->file = ki_json_with(credential->file, EXPIRY_FIELD, expiry);
    char *text = cJSON_Print(credential->file);
    kingest_status status = text ? ki_replace_file(credential->place, text, strlen(text), 0600, err)
                                 : ki_out_of_memory(err);
    cJSON_free(text);
    return status;
}

kingest_status ki_oauth_accept(ki_credential *credential, const cJSON *reply, ki_watch *watch,
                               kingest_error *err) {
    const char *token = ki_json_text(reply, "token");
    if (!*token || !ki_is_token(token))
        return ki_fail(err, KINGEST_EAUTH,
                       "Kaggle did not renew the login in %s. Log in again with: kaggle auth login",
                       credential->place);
    char *secret = strdup(token);
    if (!secret)
        return ki_out_of_memory(err);
    free(credential->secret);
    credential->secret = secret;
    if (save(credential, ki_json_count(reply, "expiresIn"), err) != KINGEST_OK)
        ki_watch_note(watch, "the renewed login serves this run only: %s", err->message);
    return KINGEST_OK;
}
