#include "terminal.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

typedef struct {
    char text[8];
    size_t used;  /* bytes of input */
    size_t width; /* columns of output */
} glyph;

/* These steer a terminal, break the line, or turn the text around. */
static bool is_control(wchar_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code > 0x10FFFF;
}

/* Takes the terminal to speak UTF-8, whatever the locale says. `used` is 0 for no character. */
static glyph measure(const char *text, wchar_t *code) {
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    size_t used = mbrtowc(code, text, strnlen(text, 4), &(mbstate_t){0});
    int width = wcwidth(*code);
    (void)uselocale(before);
    return (glyph){.used = used <= 4 ? used : 0, .width = width < 0 ? 1 : (size_t)width};
}

static glyph next_glyph(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    wchar_t code = bytes[0];
    glyph next = code < 0x80 ? (glyph){.used = 1, .width = 1} : measure(text, &code);
    if (next.used && !is_control(code)) {
        memcpy(next.text, text, next.used);
        return next;
    }
    static const char named[] = "\n\r\t";
    const char *known = strchr(named, text[0]);
    int width = known ? snprintf(next.text, sizeof next.text, "\\%c", "nrt"[known - named])
                      : snprintf(next.text, sizeof next.text, "\\x%02x", bytes[0]);
    next.used = 1;
    next.width = (size_t)width;
    return next;
}

bool cli_is_plain(const char *text) {
    while (*text) {
        glyph next = next_glyph(text);
        if (strlen(next.text) != next.used)
            return false;
        text += next.used;
    }
    return true;
}

size_t cli_width(const char *text) {
    size_t width = 0;
    while (*text) {
        glyph next = next_glyph(text);
        width += next.width;
        text += next.used;
    }
    return width;
}

size_t cli_widen(size_t width, const char *text, size_t most) {
    size_t needed = cli_width(text);
    return needed <= width ? width : needed < most ? needed : most;
}

void cli_put_cell(FILE *stream, const char *text, size_t width) {
    size_t dots = cli_width(text) > width && width > 3 ? 3 : 0, room = width - dots;
    while (*text) {
        glyph next = next_glyph(text);
        if (next.width > room)
            break;
        (void)fputs_unlocked(next.text, stream);
        room -= next.width;
        text += next.used;
    }
    if (dots || room)
        (void)fprintf(stream, "%.*s%*s", (int)dots, "...", (int)room, "");
}

void cli_put(FILE *stream, const char *text) {
    cli_put_cell(stream, text, cli_width(text));
}

void cli_put_styled(FILE *stream, const char *style, const char *text) {
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if (!(refused && *refused) && terminal && strcmp(terminal, "dumb") != 0 &&
        isatty(fileno(stream)))
        (void)fprintf(stream, "\033[%sm%s\033[m", style, text);
    else
        (void)fputs(text, stream);
}
