#include "kaggle/json.h"

#include <stdlib.h>

const cJSON *ki_json_field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

const char *ki_json_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(ki_json_field(object, name));
    return text ? text : "";
}

uint64_t ki_json_count(const cJSON *object, const char *name) {
    const cJSON *field = ki_json_field(object, name);
    double count =
        cJSON_IsNumber(field) ? field->valuedouble : strtod(ki_json_text(object, name), NULL);
    return count > 0 && count < 1e19 ? (uint64_t)count : 0;
}

cJSON *ki_json_with(cJSON *object, const char *name, const char *text) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    if (!*text || cJSON_AddStringToObject(object, name, text))
        return object;
    cJSON_Delete(object);
    return NULL;
}

cJSON *ki_json_with_count(cJSON *object, const char *name, uint64_t count) {
    if (!count || cJSON_AddNumberToObject(object, name, (double)count))
        return object;
    cJSON_Delete(object);
    return NULL;
}
