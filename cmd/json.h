/* Results as JSON, for --json. */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>

/* Prints and frees `json`, and returns the exit code. `complete` is false if memory ran out while
 * it was built. */
int cli_print_json(cJSON *json, bool complete);
