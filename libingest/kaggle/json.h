/* JSON in which any field, and any object, may be absent. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

const cJSON *ki_json_field(const cJSON *object, const char *name);
/* "" unless the field is a string. */
const char *ki_json_text(const cJSON *object, const char *name);
/* A count, quoted or not; 0 for anything else. */
uint64_t ki_json_count(const cJSON *object, const char *name);

/* Each returns `object` with the field set, or left out if it is "" or 0. When memory runs out they
 * free the object and return NULL, so a series of calls needs one check at its end. */
cJSON *ki_json_with(cJSON *object, const char *name, const char *text);
cJSON *ki_json_with_count(cJSON *object, const char *name, uint64_t count);
