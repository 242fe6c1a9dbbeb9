#include "kaggle/api.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>

#include "base/env.h"
#include "base/text.h"
#include "kaggle/oauth.h"
#include "source/http_retry.h"
#include "source/url.h"

#define LARGEST_REPLY (4 * KI_MIB) /* parsed, it can take forty times that */
#define NO_CREDENTIAL "no credential was found. " KI_GET_A_TOKEN

static bool is_loopback(const char *url) {
    char *host = ki_url_host(url);
    struct in_addr address;
    bool loopback = host && (strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
                             (inet_pton(AF_INET, host, &address) == 1 &&
                              ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET));
    free(host);
    return loopback;
}

kingest_status ki_api_open(ki_watch *watch, ki_api *out, kingest_error *err) {
    *out = (ki_api){0};
    KI_TRY(ki_credential_find(watch, &out->credential, err));
    const char *base = ki_getenv("KINGEST_API_URL");
    base = base ? base : "https://api.kaggle.com";
    if (!ki_url_is_secure(base) && !(ki_url_is_web(base) && is_loopback(base)))
        return ki_fail(err, KINGEST_EUSAGE,
                       "KINGEST_API_URL must be an https:// URL, or an http:// one on loopback");
    out->base = strndup(base, strlen(base) - ki_has_suffix(base, "/"));
    return out->base ? ki_http_new(watch, &out->http, err) : ki_out_of_memory(err);
}

void ki_api_close(ki_api *api) {
    ki_http_free(api->http);
    ki_credential_free(&api->credential);
    free(api->base);
}

void ki_reply_free(ki_reply *reply) {
    cJSON_Delete(reply->json);
    free(reply->location);
    *reply = (ki_reply){0};
}

static kingest_status read_json(ki_http *http, cJSON **out, kingest_error *err) {
    ki_buffer body = {0};
    kingest_status status = KINGEST_OK;
    for (size_t got = 1; status == KINGEST_OK && got && body.size <= LARGEST_REPLY;) {
        char *into = ki_buffer_reserve(&body, 64 * KI_KIB);
        status = into ? ki_http_read(http, into, 64 * KI_KIB, &got, err) : ki_out_of_memory(err);
        body.size += status == KINGEST_OK ? got : 0;
    }
    if (status == KINGEST_OK && body.size > LARGEST_REPLY)
        status =
            ki_fail(err, KINGEST_ENET,
                    "the answer is over %zu MiB long, and none of Kaggle's is. Check any proxy, "
                    "and KINGEST_API_URL",
                    LARGEST_REPLY / KI_MIB);
    *out = status == KINGEST_OK ? cJSON_Parse(ki_buffer_string(&body)) : NULL;
    ki_buffer_free(&body);
    return status;
}

static void hide(char *text, const char *secret) {
    for (char *found; secret && *secret && (found = strstr(text, secret)); text = found + 1)
        memset(found, '*', strlen(secret));
}

/* An error comes nested, flat, or as an errorMessage, and the last two also with status 200. */
static kingest_status judge_reply(ki_api *api, ki_reply *reply, kingest_error *err) {
    ki_answer *answer = ki_http_answer(api->http);
    const cJSON *nested = ki_json_field(reply->json, "error");
    const cJSON *body = cJSON_IsObject(nested) ? nested : reply->json;
    const char *listed = ki_json_text(body, "errorMessage");
    long status = answer->status;
    if (status == 200 && ki_json_count(body, "code") >= 400)
        status = (long)KI_MIN(ki_json_count(body, "code"), 999);
    if (status == 200 && !cJSON_IsObject(body))
        return ki_fail(err, KINGEST_ENET,
                       "the answer is not from Kaggle's API. Check any proxy and KINGEST_API_URL");
    if (status == 200 && !*listed)
        return KINGEST_OK;
    reply->status = status;
    answer->transient |= status == 429 || status >= 500;
    const char *said = *listed ? listed : ki_json_text(body, "message");
    ki_error_set(err, status == 401 || status == 403 ? KINGEST_EAUTH : KINGEST_ENET,
                 "Kaggle answered %ld%s%s%s", status, *said ? " (" : "", said, *said ? ")" : "");
    hide(err->message, api->credential.secret);
    hide(err->message, ki_json_text(api->credential.file, "refresh_token"));
    return err->status;
}

static kingest_status exchange(ki_api *api, const ki_request *request, ki_reply *out,
                               kingest_error *err) {
    ki_reply_free(out);
    KI_TRY(ki_http_send(api->http, request, err));
    const char *location = ki_http_answer(api->http)->location;
    if (!location || !ki_starts_with(ki_base_name(request->url), "Download")) {
        KI_TRY(read_json(api->http, &out->json, err));
        return judge_reply(api, out, err);
    }
    KI_TRY(ki_url_check_redirect(request->url, location, err));
    out->location = strdup(location);
    return out->location ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status post(ki_api *api, const char *method, const cJSON *body, bool sign,
                           const char *label, ki_reply *out, kingest_error *err) {
    const ki_credential *credential = &api->credential;
    char *url = ki_format("%s/v1/%s", api->base, method), *json = cJSON_PrintUnformatted(body);
    ki_request request = {
        .url = url,
        .json = json,
        .secret = sign ? credential->secret : NULL,
        .user = credential->kind == KI_KEY ? credential->user : NULL,
    };
    ki_retry retry = {0};
    kingest_status status = url && json ? KINGEST_OK : ki_out_of_memory(err);
    while (status == KINGEST_OK && exchange(api, &request, out, err) != KINGEST_OK)
        status = ki_http_retry(api->http, &retry, label, err);
    cJSON_free(json);
    free(url);
    return status;
}

static kingest_status refresh_login(ki_api *api, kingest_error *err) {
    ki_reply reply = {0};
    cJSON *request = ki_oauth_request(&api->credential);
    kingest_status status =
        post(api, KI_OAUTH_METHOD, request, false, "renewing the login", &reply, err);
    bool refused = reply.status >= 400 && reply.status <= 404;
    if (status == KINGEST_OK || refused)
        status = ki_oauth_accept(&api->credential, reply.json, ki_http_watch(api->http), err);
    cJSON_Delete(request);
    ki_reply_free(&reply);
    return status;
}

static kingest_status call_signed(ki_api *api, const char *method, const cJSON *request,
                                  const char *label, ki_reply *out, kingest_error *err) {
    bool oauth = api->credential.kind == KI_OAUTH;
    if (!oauth || !ki_oauth_expired(&api->credential)) {
        kingest_status status = post(api, method, request, true, label, out, err);
        if (!oauth || out->status != 401)
            return status;
        ki_reply_free(out);
    }
    KI_TRY(refresh_login(api, err));
    return post(api, method, request, true, label, out, err);
}

static kingest_status fail_unauthorized(const ki_credential *credential, kingest_error *err) {
    if (credential->kind == KI_ANONYMOUS)
        return ki_fail(err, KINGEST_EAUTH, "%s, and " NO_CREDENTIAL, err->message);
    return ki_fail(err, KINGEST_EAUTH,
                   "%s to the credential in %s, so it is wrong or revoked. " KI_GET_A_TOKEN,
                   err->message, credential->place);
}

kingest_status ki_api_call(ki_api *api, const char *method, cJSON *request, const char *label,
                           ki_reply *out, kingest_error *err) {
    *out = (ki_reply){0};
    kingest_status status = call_signed(api, method, request, label, out, err);
    cJSON_Delete(request);
    return out->status == 401 ? fail_unauthorized(&api->credential, err) : status;
}

kingest_status ki_api_user(ki_api *api, char *name, size_t capacity, kingest_error *err) {
    static const char label[] = "checking the credential";
    if (api->credential.kind == KI_ANONYMOUS)
        return ki_fail(err, KINGEST_EAUTH, NO_CREDENTIAL);
    ki_reply reply;
    kingest_status status = ki_api_call(api, "api.v1.DiagnosticsService/Hello",
                                        cJSON_CreateObject(), label, &reply, err);
    snprintf(name, capacity, "%s", ki_json_text(reply.json, "userName"));
    ki_reply_free(&reply);
    if (status != KINGEST_OK || *name)
        return status;
    ki_error_set(err, KINGEST_EAUTH, "%s: Kaggle gave no user's name", label);
    return fail_unauthorized(&api->credential, err);
}
