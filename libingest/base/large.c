#include "base/large.h"

#include <stdlib.h>

#include "base/arena.h"

#define LARGE (4 * KI_MIB)

char *ki_buffer_reserve_large(ki_buffer *buffer, size_t more) {
    size_t needed = buffer->size + more;
    if (needed > buffer->capacity && needed >= LARGE && more < SIZE_MAX / 4) {
        char *data = ki_alloc_huge(2 * needed + KI_SLACK);
        if (data) { /* else an ordinary, smaller one may still fit */
            if (buffer->size)
                memcpy(data, buffer->data, buffer->size);
            free(buffer->data);
            buffer->data = data;
            buffer->capacity = 2 * needed;
        }
    }
    return ki_buffer_reserve(buffer, more);
}
