/* Keeps a download running on a thread of its own while the reader works. */
#pragma once

#include "source/http.h"
#include "source/source.h"

/* `inner` reads through `http`, and is freed with the new source, or at once on failure. The
 * thread starts when the reader wants more than `unaided` bytes, and never leads by more than the
 * reader has taken, so a reader that stops early wastes little. */
kingest_status ki_read_ahead(ki_source *inner, ki_http *http, uint64_t unaided, ki_source **out,
                             kingest_error *err);
