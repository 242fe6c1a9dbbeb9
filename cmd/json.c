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
