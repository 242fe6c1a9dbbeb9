#include "source/http.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

#include "base/env.h"
#include "base/text.h"
#include "source/libraries.h"
#include "source/url.h"

#define DEFAULT_TIMEOUT_SECONDS 30
#define POLL_MILLISECONDS 100

struct ki_http {
    ki_watch *watch;
    CURLM *multi; /* keeps the connections */
    struct curl_slist *json_headers;
    double timeout;
    atomic_bool halted;

    /* Made anew for each exchange, so that no credential can linger into the next. */
    CURL *easy;
    ki_answer answer;
    bool answered; /* the headers are complete */
    bool finished;
    CURLcode result;
    ki_buffer body; /* received and not yet read, from `body_read` on */
    size_t body_read;
};

static void start_curl(void) {
    (void)ki_curl.global_init(CURL_GLOBAL_DEFAULT); /* a failure shows in the calls that follow */
}

kingest_status ki_http_new(ki_watch *watch, ki_http **out, kingest_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    KI_TRY(ki_load_curl(err));
    pthread_once(&once, start_curl);
    char *end = "";
    const char *setting = ki_getenv("KINGEST_TIMEOUT");
    double timeout = setting ? strtod(setting, &end) : DEFAULT_TIMEOUT_SECONDS;
    if (*end || !(timeout > 0))
        return ki_fail(err, KINGEST_EUSAGE, "KINGEST_TIMEOUT must be a number of seconds");
    ki_http *http = calloc(1, sizeof *http);
    if (!http)
        return ki_out_of_memory(err);
    http->watch = watch;
    http->timeout = timeout;
    http->multi = ki_curl.multi_init();
    http->json_headers = ki_curl.slist_append(NULL, "Content-Type: application/json");
    if (!http->multi || !http->json_headers) {
        ki_http_free(http);
        return ki_out_of_memory(err);
    }
    *out = http;
    return KINGEST_OK;
}

static void hang_up(ki_http *http) {
    if (http->easy)
        ki_curl.multi_remove_handle(http->multi, http->easy);
    ki_curl.easy_cleanup(http->easy);
    http->easy = NULL;
    http->answer.location = NULL;
    http->answered = http->finished = false;
    http->body.size = http->body_read = 0;
}

void ki_http_free(ki_http *http) {
    if (!http)
        return;
    hang_up(http);
    ki_curl.multi_cleanup(http->multi);
    ki_curl.slist_free_all(http->json_headers);
    ki_buffer_free(&http->body);
    free(http);
}

ki_watch *ki_http_watch(ki_http *http) {
    return http->watch;
}

ki_answer *ki_http_answer(ki_http *http) {
    return &http->answer;
}

bool ki_answer_is_transcoded(const ki_answer *answer) {
    return strcasecmp(answer->stored_encoding, "gzip") == 0;
}

/* The values of a repeated header are joined with commas. */
static void keep_header(ki_span line, const char *name, char *kept) {
    size_t start = strlen(name), used = strlen(kept);
    if (line.size < start || strncasecmp(line.data, name, start) != 0)
        return;
    ki_span value = ki_span_trim((ki_span){line.data + start, line.size - start});
    snprintf(kept + used, KI_HEADER_SIZE - used, "%s%.*s", used ? "," : "", (int)value.size,
             value.data);
    for (; *kept; kept++) /* it may reach a report, which must be UTF-8 */
        if (*kept & 0x80)
            *kept = '?';
}

static size_t on_header(char *bytes, size_t one, size_t count, void *user) {
    ki_http *http = user;
    ki_answer *answer = &http->answer;
    ki_span line = {bytes, count};
    while (line.size && (bytes[line.size - 1] == '\n' || bytes[line.size - 1] == '\r'))
        line.size--;
    keep_header(line, "etag:", answer->etag);
    keep_header(line, "content-range:", answer->content_range);
    keep_header(line, "x-goog-hash:", answer->hashes);
    keep_header(line, "x-goog-stored-content-encoding:", answer->stored_encoding);
    keep_header(line, "x-goog-stored-content-length:", answer->stored_length);
    if (line.size == 0) {
        ki_curl.easy_getinfo(http->easy, CURLINFO_RESPONSE_CODE, &answer->status);
        http->answered = answer->status >= 200;
    }
    return one * count;
}

static size_t on_body(char *bytes, size_t one, size_t count, void *user) {
    ki_http *http = user;
    ki_buffer_append(&http->body, bytes, count);
    return http->body.failed ? 0 : one * count;
}

/* libcurl reads the proxy variables itself, but leaves these to its callers. */
static bool trust_authorities(CURL *easy) {
    static const char *const bundles[] = {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"};
    const char *bundle = NULL, *folder = ki_getenv("SSL_CERT_DIR");
    for (size_t i = 0; !bundle && i < KI_COUNT(bundles); i++)
        bundle = ki_getenv(bundles[i]);
    if (bundle && (ki_curl.easy_setopt(easy, CURLOPT_CAINFO, bundle) ||
                   ki_curl.easy_setopt(easy, CURLOPT_PROXY_CAINFO, bundle)))
        return false;
    return !folder || !(ki_curl.easy_setopt(easy, CURLOPT_CAPATH, folder) ||
                        ki_curl.easy_setopt(easy, CURLOPT_PROXY_CAPATH, folder));
}

static bool sign_in(CURL *easy, const ki_request *request) {
    if (request->user)
        return !(ki_curl.easy_setopt(easy, CURLOPT_USERNAME, request->user) ||
                 ki_curl.easy_setopt(easy, CURLOPT_PASSWORD, request->secret));
    return !(ki_curl.easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER) ||
             ki_curl.easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, request->secret));
}

static bool post(ki_http *http, const ki_request *request) {
    /* A call to the API carries secrets, which a proxy could read unless TLS covers them. */
    const char *no_proxy = ki_url_is_secure(request->url) ? NULL : "*";
    return !(ki_curl.easy_setopt(http->easy, CURLOPT_NOPROXY, no_proxy) ||
             ki_curl.easy_setopt(http->easy, CURLOPT_HTTPHEADER, http->json_headers) ||
             ki_curl.easy_setopt(http->easy, CURLOPT_COPYPOSTFIELDS, request->json));
}

static bool configure(ki_http *http, const ki_request *request) {
    CURL *easy = http->easy;
    ki_curl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    ki_curl.easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L); /* a signature covers the path's bytes */
    ki_curl.easy_setopt(easy, CURLOPT_FILETIME, 1L);
    ki_curl.easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    /* HTTP/2 would let the server send tens of megabytes that a reader may never want. */
    ki_curl.easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    /* One turn of curl may fill this a hundred times, and all of that waits in `body`. Pausing
     * would bound it more tightly, but some releases lose the end of a paused transfer. */
    ki_curl.easy_setopt(easy, CURLOPT_BUFFERSIZE, 32L * 1024);
    ki_curl.easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    ki_curl.easy_setopt(easy, CURLOPT_HEADERDATA, http);
    ki_curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    ki_curl.easy_setopt(easy, CURLOPT_WRITEDATA, http);
    if (ki_curl.easy_setopt(easy, CURLOPT_URL, request->url) ||
        ki_curl.easy_setopt(easy, CURLOPT_RANGE, request->range) ||
        ki_curl.easy_setopt(easy, CURLOPT_USERAGENT, "kingest/" KINGEST_VERSION))
        return false;
    return trust_authorities(easy) && (!request->secret || sign_in(easy, request)) &&
           (!request->json || post(http, request));
}

/* Only curl's fixed texts are shown: its detailed ones may quote a URL or a proxy's password. */
static kingest_status explain_failure(ki_http *http, kingest_error *err) {
    const char *cause = ki_curl.easy_strerror(http->result);
    long proxy_status = 0;
    ki_curl.easy_getinfo(http->easy, CURLINFO_HTTP_CONNECTCODE, &proxy_status);
    if (proxy_status >= 400 && proxy_status < 500)
        return ki_fail(err, KINGEST_ENET, "the proxy refused with HTTP %ld. Check https_proxy",
                       proxy_status);
    switch (http->result) {
    case CURLE_OUT_OF_MEMORY:
    case CURLE_WRITE_ERROR:
        return ki_out_of_memory(err);
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return ki_fail(err, KINGEST_ENET,
                       "cannot verify the server's certificate (%s). If your network has an "
                       "authority of its own, name its file in REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE "
                       "or SSL_CERT_FILE",
                       cause);
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL:
        return ki_fail(err, KINGEST_ENET, "%s", cause);
    default:
        http->answer.transient = true;
        return ki_fail(err, KINGEST_ENET, "%s", cause);
    }
}

static kingest_status check_stop(ki_http *http, kingest_error *err) {
    return http->halted ? ki_fail(err, KINGEST_ECANCELLED, "interrupted")
                        : ki_watch_check(http->watch, err);
}

static bool is_redirect(long status) {
    return status >= 300 && status < 400;
}

static bool succeeded(const ki_http *http) {
    return http->finished && http->result == CURLE_OK;
}

/* curl works out where a redirect leads only once the exchange is over. */
static bool has_answer(const ki_http *http) {
    return http->answered && (!is_redirect(http->answer.status) || succeeded(http));
}

static bool has_bytes(const ki_http *http) {
    return http->body_read < http->body.size || succeeded(http);
}

static kingest_status wait_for(ki_http *http, bool (*ready)(const ki_http *), kingest_error *err) {
    for (double started = ki_now(); !ready(http);) {
        if (http->finished)
            return explain_failure(http, err);
        KI_TRY(check_stop(http, err));
        int count;
        http->body.size = http->body_read = 0; /* all read, or the body of a redirect */
        if (ki_curl.multi_perform(http->multi, &count) != CURLM_OK)
            return ki_out_of_memory(err);
        const CURLMsg *done = ki_curl.multi_info_read(http->multi, &count);
        if (done) {
            http->finished = true;
            http->result = done->data.result;
        } else if (!ready(http) && ki_now() - started > http->timeout) {
            http->answer.transient = true;
            return ki_fail(err, KINGEST_ENET, "the server sent nothing for %g s", http->timeout);
        } else if (!ready(http)) {
            (void)ki_curl.multi_poll(http->multi, NULL, 0, POLL_MILLISECONDS, NULL);
        }
    }
    return KINGEST_OK;
}

static void complete_answer(CURL *easy, ki_answer *answer) {
    curl_off_t length = -1, modified = -1, retry_after = 0;
    ki_curl.easy_getinfo(easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    ki_curl.easy_getinfo(easy, CURLINFO_FILETIME_T, &modified);
    ki_curl.easy_getinfo(easy, CURLINFO_RETRY_AFTER, &retry_after);
    ki_curl.easy_getinfo(easy, CURLINFO_REDIRECT_URL, &answer->location);
    answer->length = length < 0 ? KINGEST_UNKNOWN_SIZE : (uint64_t)length;
    answer->modified = KI_MAX(modified, 0);
    answer->retry_after = KI_MAX(retry_after, 0);
    answer->transient = answer->status == 408 || answer->status == 429 || answer->status >= 500;
}

kingest_status ki_http_send(ki_http *http, const ki_request *request, kingest_error *err) {
    hang_up(http);
    http->answer = (ki_answer){0};
    http->easy = ki_curl.easy_init();
    if (!http->easy || !configure(http, request) ||
        ki_curl.multi_add_handle(http->multi, http->easy))
        return ki_fail(err, KINGEST_EINTERNAL, "libcurl cannot set up a request");
    KI_TRY(wait_for(http, has_answer, err));
    complete_answer(http->easy, &http->answer);
    return KINGEST_OK;
}

kingest_status ki_http_read(ki_http *http, void *into, size_t capacity, size_t *got,
                            kingest_error *err) {
    KI_TRY(wait_for(http, has_bytes, err));
    *got = KI_MIN(capacity, http->body.size - http->body_read);
    if (*got)
        memcpy(into, http->body.data + http->body_read, *got);
    http->body_read += *got;
    return KINGEST_OK;
}

kingest_status ki_http_sleep(ki_http *http, double seconds, kingest_error *err) {
    hang_up(http);
    for (double end = ki_now() + seconds; ki_now() < end;) {
        KI_TRY(check_stop(http, err));
        (void)ki_curl.multi_poll(http->multi, NULL, 0, POLL_MILLISECONDS, NULL);
    }
    return KINGEST_OK;
}

void ki_http_halt(ki_http *http, bool halted) {
    http->halted = halted;
    (void)ki_curl.multi_wakeup(http->multi); /* only saves the rest of one poll */
}
