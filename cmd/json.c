#include "json.h"

#include "terminal.h"

int cli_print_json(cJSON *json, bool complete) {
    char *text = complete ? cJSON_Print(json) : NULL;
    cJSON_Delete(json);
    if (!text)
        return cli_fail(&(kingest_error){KINGEST_EINTERNAL, "out of memory"});
    puts(text);
    cJSON_free(text);
    return 0;
}

cJSON *cli_json_add_object(cJSON *array) {
    cJSON *object = array ? cJSON_CreateObject() : NULL;
    return cJSON_AddItemToArray(array, object) ? object : NULL;
}

bool cli_json_add_string(cJSON *array, const char *text) {
    return array &&
           cJSON_AddItemToArray(array, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}
