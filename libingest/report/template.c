#include "report/template.h"

#include "base/utf8.h"

/* A control character is shown as its symbol. */
static void append_escaped(ki_buffer *out, const char *text) {
    const char *plain = text, *end = text + ki_utf8_valid_length(text, strlen(text));
    for (; text < end; text++) {
        unsigned char c = (unsigned char)*text;
        bool control = c < ' ' && c != '\n' && c != '\t';
        if (!control && c != '&' && c != '<' && c != '>' && c != '"' && c != '\'')
            continue;
        ki_buffer_append(out, plain, (size_t)(text - plain));
        ki_buffer_printf(out, "&#%d;", control ? 0x2400 + c : c);
        plain = text + 1;
    }
    ki_buffer_append(out, plain, (size_t)(end - plain));
}

static const ki_slot *find_slot(const ki_slot *slots, ki_span name) {
    while (slots->name &&
           (*slots->name != *name.data || !ki_span_equal(ki_span_of(slots->name), name)))
        slots++;
    return slots->name ? slots : NULL;
}

/* Braces are rare, and memchr() passes the rest many times as fast as memmem(). */
static const char *find(const char *from, const char *end, const char *mark) {
    for (size_t size = strlen(mark); (from = memchr(from, *mark, (size_t)(end - from))); from++)
        if (size <= (size_t)(end - from) && memcmp(from, mark, size) == 0)
            return from;
    return NULL;
}

/* Returns what follows the section, or NULL if nothing ends it. */
static const char *fill_section(ki_buffer *out, const char *body, const char *end,
                                const ki_slot *slot, const ki_slot *slots) {
    char closing[64];
    stpcpy(stpcpy(stpcpy(closing, "{{/"), slot->name), "}}");
    const char *close = find(body, end, closing);
    if (!close)
        return NULL;
    ki_template section = {out, {body, (size_t)(close - body)}};
    for (size_t i = 0; i < slot->count; i++)
        slot->fill(section, slot->items, i);
    if (slot->text && *slot->text)
        ki_template_fill(section, slots);
    return close + strlen(closing);
}

void ki_template_fill(ki_template template, const ki_slot *slots) {
    ki_buffer *out = template.out;
    const char *at = template.text.data, *end = at + template.text.size;
    for (const char *open; at && (open = find(at, end, "{{"));) {
        ki_buffer_append(out, at, (size_t)(open - at));
        bool section = open[2] == '#';
        const char *name = open + 2 + section, *close = find(name, end, "}}");
        const ki_slot *slot =
            close ? find_slot(slots, (ki_span){name, (size_t)(close - name)}) : NULL;
        at = !slot ? NULL : section ? fill_section(out, close + 2, end, slot, slots) : close + 2;
        if (slot && !section && slot->text)
            (slot->markup ? ki_buffer_text : append_escaped)(out, slot->text);
    }
    if (at)
        ki_buffer_append(out, at, (size_t)(end - at));
    out->failed |= !at;
}
