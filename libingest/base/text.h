/* Small string helpers. */
#pragma once

#include "base/buffer.h"

/* Borrowed bytes, with no NUL after them. */
typedef struct {
    const char *data;
    size_t size;
} ki_span;

static inline ki_span ki_span_of(const char *text) {
    return (ki_span){text, strlen(text)};
}

static inline bool ki_span_equal(ki_span a, ki_span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool ki_span_starts_with(ki_span text, const char *prefix) {
    size_t size = strlen(prefix);
    return text.size >= size && memcmp(text.data, prefix, size) == 0;
}

static inline bool ki_is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

static inline bool ki_is_letter(char c) {
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool ki_is_space(char c) {
    return c == ' ' || c == '\t';
}

/* Without the spaces and tabs around it. */
static inline ki_span ki_span_trim(ki_span text) {
    while (text.size && ki_is_space(text.data[text.size - 1]))
        text.size--;
    while (text.size && ki_is_space(text.data[0]))
        text = (ki_span){text.data + 1, text.size - 1};
    return text;
}

static inline ki_span ki_without_bom(ki_span text) {
    bool marked = ki_span_starts_with(text, "\xEF\xBB\xBF");
    return marked ? (ki_span){text.data + 3, text.size - 3} : text;
}

/* A string to free, or NULL when memory runs out. */
KI_PRINTF(1, 2) char *ki_format(const char *format, ...);

bool ki_starts_with(const char *text, const char *prefix);
/* Ignores the case of ASCII letters, as file extensions need. */
bool ki_has_suffix(const char *text, const char *suffix);
bool ki_span_has_suffix(ki_span text, const char *suffix);
/* What follows the last slash. */
const char *ki_base_name(const char *path);
/* Orders as people do: train_2 before train_10. */
int ki_natural_compare(const char *a, const char *b);

/* Appends `text` as one shell word, quoted only if it must be. */
void ki_append_shell_word(ki_buffer *out, const char *text);
/* Appends a glob that matches `text` alone, and that no `GLOB=VALUE` flag splits. */
void ki_append_exact_glob(ki_buffer *out, const char *text);
/* Appends `FLAG NAME=VALUE`, or `FLAG NAME`, ready to paste where the flag takes a glob. */
void ki_append_scoped_flag(ki_buffer *out, const char *flag, const char *name, const char *value);
/* KINGEST_EDATA, with "PATH: cause. With -f PATH, remedy", for flags that take no glob of their
 * own. */
KI_PRINTF(4, 5)
kingest_status ki_fail_member(kingest_error *err, const char *path, const char *remedy,
                              const char *format, ...);
/* Appends a string literal that JSON and Python both read. `text` is UTF-8. */
void ki_append_quoted(ki_buffer *out, ki_span text);

/* Adds a copy to a list that owns its strings. */
KI_PRINTF(3, 4)
kingest_status ki_strings_add(kingest_strings *list, kingest_error *err, const char *format, ...);
void ki_strings_free(kingest_strings *list);
