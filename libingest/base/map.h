/* Numbers by name. */
#pragma once

#include "base/error.h"

/* Zero is an empty map that tells letter cases apart. */
typedef struct {
    void *root;
    bool ignore_case;
} ki_map;

/* The number under `name`, made 0 if it is new; NULL when memory runs out for a new one. */
size_t *ki_map_at(ki_map *map, const char *name);
/* 0 if there is none. */
size_t ki_map_get(const ki_map *map, const char *name);
void ki_map_free(ki_map *map);

/* The first of `name`, name_2, name_3 ... that the map lacks. It is added, and is the caller's to
 * free; NULL when memory runs out. */
char *ki_map_claim(ki_map *map, const char *name);
