/* A plain http(s) URL as a blob. Its password and its query appear in no message. */
#pragma once

#include "base/watch.h"
#include "source/blob.h"

/* Free *out whatever the result. */
kingest_status ki_url_open(const char *url, ki_watch *watch, ki_blob **out, kingest_error *err);
