#include "source/url.h"

#include <stdlib.h>
#include <strings.h>

#include "source/libraries.h"
#include "source/names.h"

bool ki_url_is_secure(const char *url) {
    return strncasecmp(url, "https://", strlen("https://")) == 0;
}

bool ki_url_is_web(const char *url) {
    return ki_url_is_secure(url) || strncasecmp(url, "http://", strlen("http://")) == 0;
}

kingest_status ki_url_check_redirect(const char *from, const char *to, kingest_error *err) {
    if (!ki_url_is_web(to))
        return ki_fail(err, KINGEST_ENET, "refused a redirect to something other than http(s)");
    if (ki_url_is_secure(from) && !ki_url_is_secure(to))
        return ki_fail(err, KINGEST_ENET,
                       "refused a redirect from https to http, where anyone on the way could "
                       "change the data");
    return KINGEST_OK;
}

static char *url_part(const char *url, CURLUPart which, unsigned flags) {
    kingest_error err;
    if (ki_load_curl(&err) != KINGEST_OK)
        return NULL; /* ki_http_new() says why */
    CURLU *parts = ki_curl.url();
    char *part = NULL;
    if (parts && ki_curl.url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK)
        (void)ki_curl.url_get(parts, which, &part, flags);
    char *copy = part ? strdup(part) : NULL;
    ki_curl.free(part);
    ki_curl.url_cleanup(parts);
    return copy;
}

char *ki_url_host(const char *url) {
    return url_part(url, CURLUPART_HOST, 0);
}

char *ki_url_label(const char *url) {
    char *host = ki_url_host(url), *path = url_part(url, CURLUPART_PATH, 0);
    char *label = host && path ? ki_format("%s%s", host, path) : NULL;
    free(host);
    free(path);
    return label;
}

char *ki_url_file_name(const char *url) {
    char *path = url_part(url, CURLUPART_PATH, CURLU_URLDECODE);
    const char *last = path ? ki_base_name(path) : "";
    ki_buffer name = {0};
    kingest_error err;
    last = last[strspn(last, ".")] ? last : "download";
    name.failed = ki_append_name(&name, ki_span_of(last), &err) != KINGEST_OK;
    free(path);
    return ki_buffer_take(&name);
}
