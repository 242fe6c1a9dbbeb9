#include <string.h>

#include "cli.h"
#include "json.h"
#include "terminal.h"

static const char bash[] = {
#include "kingest.bash.inc"
    '\0'};
static const char zsh[] = {
#include "kingest.zsh.inc"
    '\0'};
static const char fish[] = {
#include "kingest.fish.inc"
    '\0'};

int cli_completion(const cli_arguments *arguments) {
    const char *shell = arguments->operands.items[0];
    const char *script = !strcmp(shell, "bash")   ? bash
                         : !strcmp(shell, "zsh")  ? zsh
                         : !strcmp(shell, "fish") ? fish
                                                  : NULL;
    if (!script)
        return cli_fail(&(kingest_error){KINGEST_EUSAGE, "completion takes bash, zsh or fish"});
    if (arguments->json) {
        cJSON *json = cJSON_CreateObject();
        return cli_print_json(json, cJSON_AddStringToObject(json, "script", script));
    }
    (void)fputs(script, stdout); /* main() checks the stream */
    return 0;
}
