/* Checking and counting bytes at memory speed. */
#pragma once

#include <stddef.h>

/* `size` if the text is valid UTF-8; else the offset of the first character that is not. */
size_t ki_utf8_valid_length(const char *text, size_t size);
/* The longest start of valid `text`, up to `limit` bytes, that cuts no character. */
size_t ki_utf8_cut(const char *text, size_t size, size_t limit);

size_t ki_count_byte(const char *text, size_t size, char byte);
