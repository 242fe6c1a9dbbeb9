#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ki_error_set(kingest_error *err, kingest_status status, const char *format, ...) {
    char message[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(err->message, message, strlen(message) + 1);
    err->status = status;
}

void ki_error_set_disk(kingest_error *err, const char *verb, const char *path) {
    bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    ki_error_set(err, KINGEST_EDISK, "cannot %s %s: %s%s", verb, path, strerror(errno),
                 full ? ". Free some space, or choose an output folder on another disk" : "");
}
