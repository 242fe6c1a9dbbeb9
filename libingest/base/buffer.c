#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *ki_buffer_reserve(ki_buffer *buffer, size_t more) {
    if (buffer->failed)
        return NULL;
    if (buffer->data && more <= buffer->capacity - buffer->size)
        return buffer->data + buffer->size;
    size_t capacity = KI_MAX(buffer->size + more, buffer->capacity + buffer->capacity / 2);
    char *data = more < SIZE_MAX / 4 ? realloc(buffer->data, capacity + KI_SLACK) : NULL;
    if (!data) {
        buffer->failed = true;
        return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return data + buffer->size;
}

void ki_buffer_append(ki_buffer *buffer, const void *bytes, size_t count) {
    char *to = ki_buffer_reserve(buffer, count);
    if (to && count) {
        memcpy(to, bytes, count);
        buffer->size += count;
    }
}

void ki_buffer_byte(ki_buffer *buffer, int byte) {
    char narrow = (char)byte;
    ki_buffer_append(buffer, &narrow, 1);
}

void ki_buffer_text(ki_buffer *buffer, const char *text) {
    ki_buffer_append(buffer, text, strlen(text));
}

void ki_buffer_printf(ki_buffer *buffer, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        buffer->failed = true;
        return;
    }
    ki_buffer_append(buffer, text, (size_t)length);
    free(text);
}

const char *ki_buffer_string(ki_buffer *buffer) {
    char *end = ki_buffer_reserve(buffer, 0);
    if (!end)
        return "";
    *end = '\0';
    return buffer->data;
}

char *ki_buffer_take(ki_buffer *buffer) {
    const char *contents = ki_buffer_string(buffer);
    char *text = buffer->failed ? NULL : strdup(contents);
    ki_buffer_free(buffer);
    return text;
}

void ki_buffer_free(ki_buffer *buffer) {
    free(buffer->data);
    *buffer = (ki_buffer){0};
}

void *ki_array_add(void *array, size_t *count, size_t element_size) {
    char *elements;
    memcpy(&elements, array, sizeof elements);
    /* The capacity is the count rounded up to a power of two, so it needs no field. */
    if ((*count & (*count - 1)) == 0) {
        elements = reallocarray(elements, *count ? *count * 2 : 1, element_size);
        if (!elements)
            return NULL;
        memcpy(array, &elements, sizeof elements);
    }
    return memset(elements + (*count)++ * element_size, 0, element_size);
}
