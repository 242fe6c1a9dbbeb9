/* The parts of a URL that are safe to show, and where a redirect may lead. */
#pragma once

#include "base/error.h"

/* Whether `url` begins with https://, in any case. */
bool ki_url_is_secure(const char *url);
/* Whether it begins with http:// or https://. */
bool ki_url_is_web(const char *url);
/* Refuses a redirect to anything but the web, and one from https to http. */
kingest_status ki_url_check_redirect(const char *from, const char *to, kingest_error *err);
/* The host, to free; NULL if `url` is malformed. */
char *ki_url_host(const char *url);
/* The host and path alone, to free; NULL if `url` is malformed. */
char *ki_url_label(const char *url);
/* The last segment of the path, decoded and fit to name a file; to free. */
char *ki_url_file_name(const char *url);
