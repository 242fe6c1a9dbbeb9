#include "cli.h"
#include "json.h"
#include "terminal.h"

typedef struct {
    cJSON *json; /* with --json */
    bool complete;
} listing;

static void print_component(void *user, const char *name, const char *version) {
    (void)user;
    printf("%s %s\n", name, version);
}

static void add_component(void *user, const char *name, const char *version) {
    listing *list = user;
    list->complete &= cJSON_AddStringToObject(list->json, name, version) != NULL;
}

int cli_version(const cli_arguments *arguments) {
    listing list = {arguments->json ? cJSON_CreateObject() : NULL, true};
    void (*tell)(void *, const char *, const char *) =
        arguments->json ? add_component : print_component;
    kingest_error err;
    tell(&list, "kingest", kingest_version());
    if (kingest_components(tell, &list, &err) != KINGEST_OK) {
        cJSON_Delete(list.json);
        return cli_fail(&err);
    }
    return arguments->json ? cli_print_json(list.json, list.complete) : 0;
}
