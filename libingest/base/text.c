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

bool ki_span_has_suffix(ki_span text, const char *suffix) {
    size_t tail = strlen(suffix);
    return text.size >= tail && strncasecmp(text.data + text.size - tail, suffix, tail) == 0;
}

bool ki_has_suffix(const char *text, const char *suffix) {
    return ki_span_has_suffix(ki_span_of(text), suffix);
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
        if (strchr("*?[\\=", *text))
            ki_buffer_byte(out, '\\');
        ki_buffer_byte(out, *text);
    }
}

void ki_append_scoped_flag(ki_buffer *out, const char *flag, const char *name, const char *value) {
    ki_buffer word = {0};
    ki_append_exact_glob(&word, name);
    if (value)
        ki_buffer_printf(&word, "=%s", value);
    ki_buffer_printf(out, "%s ", flag);
    ki_append_shell_word(out, ki_buffer_string(&word));
    out->failed |= word.failed;
    ki_buffer_free(&word);
}

kingest_status ki_fail_member(kingest_error *err, const char *path, const char *remedy,
                              const char *format, ...) {
    char cause[sizeof err->message / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ki_buffer flag = {0};
    ki_append_scoped_flag(&flag, "-f", path, NULL);
    ki_error_set(err, KINGEST_EDATA, "%s: %s. With %s, %s", path, cause, ki_buffer_string(&flag),
                 remedy);
    ki_buffer_free(&flag);
    return KINGEST_EDATA;
}

void ki_append_quoted(ki_buffer *out, ki_span text) {
    ki_buffer_byte(out, '"');
    size_t plain = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        /* C1 controls too, which a terminal would obey. */
        bool high = c == 0xC2 && i + 1 < text.size && (unsigned char)text.data[i + 1] < 0xA0;
        if (c >= ' ' && c != '"' && c != '\\' && c != 0x7F && !high)
            continue;
        ki_buffer_append(out, text.data + plain, i - plain);
        if (c == '"' || c == '\\')
            ki_buffer_printf(out, "\\%c", c);
        else
            ki_buffer_printf(out, "\\u%04x", high ? (unsigned char)text.data[++i] : c);
        plain = i + 1;
    }
    ki_buffer_append(out, text.data + plain, text.size - plain);
    ki_buffer_byte(out, '"');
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
