/* Buffers that grow large and are read at random, where small pages cost more than the reads. */
#pragma once

#include "base/buffer.h"

/* As ki_buffer_reserve(), but from a few MiB on the buffer moves to huge pages. */
char *ki_buffer_reserve_large(ki_buffer *buffer, size_t more);
