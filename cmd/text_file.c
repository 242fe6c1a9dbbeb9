#include "text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *cli_read_text(const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', file) < 0) {
        free(text);
        text = feof(file) ? strdup("") : NULL;
    }
    if (file != stdin)
        (void)fclose(file); /* read only */
    return text;
}
