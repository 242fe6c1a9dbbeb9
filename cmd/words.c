#include "words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPECIAL_IN_DOUBLE_QUOTES "\"\\$`"

static bool escapes(const char *at, const char *end, char quote) {
    return *at == '\\' && quote != '\'' &&
           (!quote || at + 1 == end || strchr(SPECIAL_IN_DOUBLE_QUOTES, at[1]));
}

bool cli_split_words(const char *line, size_t length, cli_words *out) {
    *out = (cli_words){calloc(length + 2, sizeof(char *)), .text = calloc(length + 1, 1)};
    if (!out->items || !out->text)
        return false;
    char *to = out->items[out->count++] = out->text;
    for (const char *at = line, *end = line + length; at < end; at++) {
        char quote = out->open_quote;
        if (escapes(at, end, quote)) {
            if (++at < end && *at != '\n')
                *to++ = *at;
        } else if (quote ? *at == quote : *at == '\'' || *at == '"') {
            out->open_quote = quote ? 0 : *at;
        } else if (quote || !isspace((unsigned char)*at)) {
            *to++ = *at;
        } else if (at > line &&
                   (to > out->items[out->count - 1] || !isspace((unsigned char)at[-1]))) {
            out->items[out->count++] = ++to;
        }
    }
    return true;
}

void cli_words_free(cli_words *words) {
    free(words->items);
    free(words->text);
}

static bool is_special(char c, char open_quote) {
    if (open_quote)
        return strchr(open_quote == '"' ? SPECIAL_IN_DOUBLE_QUOTES "!" : "'", c);
    return !isalnum((unsigned char)c) && !(c & 0x80) && !strchr("_-./=,:@+%", c);
}

void cli_put_quoted(const char *text, char open_quote) {
    /* Only outside quotes does a backslash protect everything, so they are closed around it. */
    const char quote[] = {open_quote, '\0'};
    for (; *text; text++) {
        if (!is_special(*text, open_quote))
            putchar(*text);
        else /* readline adds no closing quote to a text that ends in one */
            printf("%s\\%c%s%s", quote, *text, quote, text[1] ? "" : quote);
    }
}
