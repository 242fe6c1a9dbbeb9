#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

char *ki_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

bool ki_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ki_has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcasecmp(text + length - tail, suffix) == 0;
}

const char *ki_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int ki_natural_compare(const char *a, const char *b) {
    return strverscmp(a, b);
}

void ki_append_shell_word(ki_buffer *out, const char *text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=,:+@%";
    if (text[0] && !text[strspn(text, plain)]) {
        ki_buffer_text(out, text);
        return;
    }
    ki_buffer_byte(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            ki_buffer_text(out, "'\\'");
        ki_buffer_byte(out, *text);
    }
    ki_buffer_byte(out, '\'');
}

void ki_append_exact_glob(ki_buffer *out, const char *text) {
    for (; *text; text++) {
        if (strchr("*?[\\", *text))
            ki_buffer_byte(out, '\\');
        ki_buffer_byte(out, *text);
    }
}

kingest_status ki_strings_add(kingest_strings *list, kingest_error *err, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return ki_out_of_memory(err);
    const char **slot = KI_ADD(list->items, list->count);
    if (!slot) {
        free(text);
        return ki_out_of_memory(err);
    }
    *slot = text;
    return KINGEST_OK;
}

void ki_strings_free(kingest_strings *list) {
    for (size_t i = 0; i < list->count; i++)
        free((char *)list->items[i]);
    free(list->items);
    *list = (kingest_strings){0};
}
