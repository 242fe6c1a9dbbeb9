/* From any encoding that iconv knows to UTF-8. */
#pragma once

#include "source/source.h"

/* An unknown `encoding` is KINGEST_EUSAGE. Bytes that it does not define are KINGEST_EDATA, with a
 * message that names `path`, the line and --encoding. */
kingest_status ki_transcode_open(ki_source *inner, const char *encoding, const char *path,
                                 ki_source **out, kingest_error *err);
