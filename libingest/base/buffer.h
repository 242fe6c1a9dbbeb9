/* A growing run of bytes, and growing arrays. */
#pragma once

#include <string.h>

#include "base/error.h"

#define KI_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define KI_KIB ((size_t)1 << 10)
#define KI_MIB ((size_t)1 << 20)

/* Bytes past a buffer's capacity that word-at-a-time code may read or scribble on. */
#define KI_SLACK 128

/* Zero is an empty buffer. A failed allocation sets `failed` and later appends do nothing, so a
 * series of appends needs one ki_buffer_check() at its end. */
typedef struct {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
} ki_buffer;

/* Makes room for `more` bytes after `size`, and returns where they go, or NULL. */
char *ki_buffer_reserve(ki_buffer *buffer, size_t more);
void ki_buffer_append(ki_buffer *buffer, const void *bytes, size_t count);
void ki_buffer_byte(ki_buffer *buffer, int byte);
void ki_buffer_text(ki_buffer *buffer, const char *text);
KI_PRINTF(2, 3) void ki_buffer_printf(ki_buffer *buffer, const char *format, ...);

/* The contents with a NUL after them, until the next change; "" after a failure. */
const char *ki_buffer_string(ki_buffer *buffer);
/* Hands the contents over as a string to free, or NULL after a failure, and empties the buffer. */
char *ki_buffer_take(ki_buffer *buffer);
void ki_buffer_free(ki_buffer *buffer);

static inline kingest_status ki_buffer_check(const ki_buffer *buffer, kingest_error *err) {
    return buffer->failed ? ki_out_of_memory(err) : KINGEST_OK;
}

static inline void ki_buffer_add32(ki_buffer *buffer, uint32_t value) {
    if (buffer->size + sizeof value > buffer->capacity && !ki_buffer_reserve(buffer, sizeof value))
        return;
    memcpy(buffer->data + buffer->size, &value, sizeof value);
    buffer->size += sizeof value;
}

/* Adds one zeroed element to a malloc'ed array that only this function has grown, and returns it,
 * or NULL. `array` is the address of the pointer. */
void *ki_array_add(void *array, size_t *count, size_t element_size);
#define KI_ADD(array, count) ki_array_add(&(array), &(count), sizeof *(array))
