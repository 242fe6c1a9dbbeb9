/* A command line as far as the cursor, split and unquoted as a shell would. Nothing is expanded. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **items; /* the last is the word being typed, and may be empty; then NULL */
    int count;
    char open_quote; /* at the cursor, or 0 */
    char *text;
} cli_words;

/* Call cli_words_free() whatever the result. */
bool cli_split_words(const char *line, size_t length, cli_words *out);
void cli_words_free(cli_words *words);

/* Prints `text` so that bash reads it back unchanged, after `open_quote`. */
void cli_put_quoted(const char *text, char open_quote);
