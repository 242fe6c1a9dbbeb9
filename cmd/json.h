/* Results as JSON, for --json. */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>

/* Prints and frees `json`, and returns the exit code. `complete` is false if memory ran out while
 * it was built. */
int cli_print_json(cJSON *json, bool complete);

/* These add to an array, and return NULL or false when memory runs out. A NULL string is a null. */
cJSON *cli_json_add_object(cJSON *array);
bool cli_json_add_string(cJSON *array, const char *text);
