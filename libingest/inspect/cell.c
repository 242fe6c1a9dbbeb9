#include "inspect/cell.h"

#include "column/moment.h"
#include "parquet/cursor.h"

typedef char sixteen_bytes __attribute__((vector_size(16)));

KI_INLINE bool has_special(ki_span text, bool wary) {
    for (size_t at = 0; at < text.size; at += sizeof(sixteen_bytes)) {
        sixteen_bytes bytes;
        memcpy(&bytes, text.data + at, sizeof bytes);
        __auto_type special = (bytes == ',') | (bytes == '"') | (bytes == '\n') | (bytes == '\r');
        if (wary)
            special |= (bytes == ';') | (bytes == '\t') | (bytes == '|');
        uint64_t low = ki_load64(&special), high = ki_load64((const char *)&special + 8);
        if (low | high)
            return at + (size_t)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high)) / 8 <
                   text.size;
    }
    return false;
}

static bool starts_like_formula(ki_span text) {
    size_t first = 0;
    while (first + 1 < text.size && text.data[first] == ' ')
        first++;
    return text.data[first] && strchr("=+-@\t\r\n", text.data[first]);
}

static char *put_quoted(ki_span text, bool apostrophe, char *out) {
    *out++ = '"';
    *out = '\'';
    out += apostrophe;
    const char *at = text.data, *end = at + text.size;
    for (const char *quote; (quote = memchr(at, '"', (size_t)(end - at))); at = quote + 1) {
        out = mempcpy(out, at, (size_t)(quote + 1 - at));
        *out++ = '"';
    }
    out = mempcpy(out, at, (size_t)(end - at));
    *out++ = '"';
    return out;
}

char *ki_put_cell(const ki_quoting *quoting, ki_span text, char *out) {
    bool formula = quoting->excel && starts_like_formula(text);
    /* A space or a byte-order mark in front could be taken for part of the dialect. */
    bool plain = !formula && *text.data != ' ' && ki_without_bom(text).size == text.size &&
                 !has_special(text, quoting->wary) && !ki_span_equal(text, quoting->name);
    return plain ? ki_copy_text(out, text) : put_quoted(text, formula, out);
}

/* Cells that are not text are never quoted, so a name that one could equal is. */
static bool looks_like_value(const char *name) {
    return strspn(name, "-0123456789") || !strcmp(name, "true") || !strcmp(name, "false") ||
           !strcmp(name, "inf");
}

void ki_append_title(ki_buffer *out, const char *name, bool excel) {
    size_t size = strlen(name), longest = ki_longest_cell(size) + KI_SLACK;
    char *room = ki_buffer_reserve(out, longest + size);
    if (!room)
        return;
    ki_span text = {memcpy(room + longest, name, size + 1), size}; /* a copy with slack after it */
    ki_quoting quoting = {excel, .wary = true, .name = {name, looks_like_value(name) ? size : 0}};
    out->size += (size_t)(ki_put_cell(&quoting, text, room) - room);
}

/* An offset can have carried it out of the years 1 to 9999, and then one brings it back. */
static char *print_instant(ki_value value, char *out) {
    const int64_t first = -719162 * KI_MICROS_PER_DAY, end = 2932897 * KI_MICROS_PER_DAY;
    int64_t side = (value.integer < first) - (value.integer >= end);
    value.integer += side * (KI_MICROS_PER_DAY - 60 * KI_MICROS_PER_SECOND);
    return stpcpy(ki_printer_of(KI_TIMESTAMP)(value, out), !side      ? "Z"
                                                           : side > 0 ? "+23:59"
                                                                      : "-23:59");
}

ki_printer *ki_field_printer(const ki_field *field) {
    return field->utc ? print_instant : ki_printer_of(field->type);
}
