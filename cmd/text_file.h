#pragma once

/* The text of a file, or of standard input for "-", to free. NULL, with errno set, on failure. */
char *cli_read_text(const char *path);
