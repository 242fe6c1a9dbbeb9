/* Raw deflate streams, by ISA-L where it is installed and else by zlib. */
#pragma once

#include "source/reader.h"

typedef struct ki_inflater ki_inflater;

/* Readies *inflater for a new stream, and makes it first if it is NULL. `name` is for messages. */
kingest_status ki_inflater_start(ki_inflater **inflater, const char *name, kingest_error *err);
/* Takes nothing from `reader` at or past the position `limit`. Gives 0 bytes once the stream has
 * ended, and then `reader` is at the first byte after it. */
kingest_status ki_inflate(ki_inflater *inflater, ki_reader *reader, uint64_t limit, void *into,
                          size_t capacity, size_t *got, kingest_error *err);
/* Accepts NULL. */
void ki_inflater_free(ki_inflater *inflater);
