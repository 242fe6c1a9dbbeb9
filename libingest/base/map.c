#include "base/map.h"

#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

#include "base/text.h"

typedef struct {
    const char *name;
    size_t number;
} entry;

static locale_t unicode;

static void open_unicode(void) {
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static wint_t next_folded(const char **text) {
    wchar_t character = (unsigned char)**text;
    size_t size = character < 0x80 ? 1 : mbrtowc(&character, *text, 4, &(mbstate_t){0});
    *text += size <= 4 ? size : 1;
    return towlower((wint_t)character);
}

static int compare_folded(const void *a, const void *b) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_unicode);
    locale_t before = uselocale(unicode);
    const char *left = ((const entry *)a)->name, *right = ((const entry *)b)->name;
    wint_t x, y;
    do {
        x = next_folded(&left);
        y = next_folded(&right);
    } while (x == y && x);
    uselocale(before);
    return (x > y) - (x < y);
}

static int compare_exact(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static size_t *find(const ki_map *map, const char *name) {
    entry **found =
        tfind(&(entry){name, 0}, &map->root, map->ignore_case ? compare_folded : compare_exact);
    return found ? &(*found)->number : NULL;
}

size_t *ki_map_at(ki_map *map, const char *name) {
    size_t size = strlen(name) + 1;
    entry *fresh = malloc(sizeof *fresh + size);
    if (!fresh)
        return find(map, name);
    *fresh = (entry){memcpy(fresh + 1, name, size), 0};
    entry **found = tsearch(fresh, &map->root, map->ignore_case ? compare_folded : compare_exact);
    if (!found || *found != fresh)
        free(fresh);
    return found ? &(*found)->number : find(map, name);
}

size_t ki_map_get(const ki_map *map, const char *name) {
    const size_t *number = find(map, name);
    return number ? *number : 0;
}

void ki_map_free(ki_map *map) {
    tdestroy(map->root, free);
    map->root = NULL;
}

char *ki_map_claim(ki_map *map, const char *name) {
    size_t *uses = ki_map_at(map, name);
    if (!uses || ++*uses == 1)
        return uses ? strdup(name) : NULL;
    for (;; ++*uses) {
        char *numbered = ki_format("%s_%zu", name, *uses);
        size_t *taken = numbered ? ki_map_at(map, numbered) : NULL;
        if (taken && !*taken) {
            *taken = 1;
            return numbered;
        }
        free(numbered);
        if (!taken)
            return NULL;
    }
}
