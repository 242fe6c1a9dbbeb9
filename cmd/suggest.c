#include "suggest.h"

#include <string.h>
#include <sys/param.h>

#include "terminal.h"

enum { LONGEST = 32, MOST_EDITS = 2 };

typedef struct {
    char typed[LONGEST];
    const char *nearest;
    size_t distance;
} search;

/* Only what could be a name is repeated: what follows might be a secret, or a signed URL. */
static search start_search(const char *word) {
    search start = {0};
    (void)snprintf(start.typed, sizeof start.typed, "%.*s", (int)strcspn(word, "=:/?@ "), word);
    start.distance = (strlen(start.typed) < 6 ? 1 : MOST_EDITS) + 1;
    return start;
}

/* How many letters must be added, dropped, changed or swapped; `limit` if that many or more. */
static size_t edits_between(const char *a, const char *b, size_t limit) {
    for (; *a && *a == *b; a++)
        b++;
    if (!limit || !*a || !*b)
        return MIN(limit, strlen(a) + strlen(b));
    bool swapped = a[0] == b[1] && a[1] == b[0];
    size_t changed = edits_between(a + 1 + swapped, b + 1 + swapped, limit - 1);
    size_t dropped = edits_between(a + 1, b, changed);
    return 1 + edits_between(a, b + 1, dropped); /* each result is the next one's limit */
}

static void consider(search *best, const char *name) {
    const char *typed = best->typed + strspn(best->typed, "-");
    bool begun = strlen(typed) >= 3 && strncmp(name, typed, strlen(typed)) == 0;
    size_t distance = begun ? 1 : edits_between(typed, name, best->distance);
    if (distance < best->distance && typed[0] && typed[1]) {
        best->nearest = name;
        best->distance = distance;
    }
}

bool cli_no_such_command(const char *word, kingest_error *err) {
    search best = start_search(word);
    for (const cli_command *command = cli_commands; command->help; command++)
        consider(&best, command->name);
    if (best.nearest)
        return cli_usage_error(err, "no command is named '%s'. Did you mean %s?", best.typed,
                               best.nearest);
    return cli_usage_error(err, "no command is named '%s'. See kingest --help", best.typed);
}

bool cli_no_such_option(const cli_command *command, const char *word, kingest_error *err) {
    search best = start_search(word);
    for (const cli_option *option = cli_options; option->name; option++)
        if (cli_accepts(command, option))
            consider(&best, option->name);
    if (best.nearest)
        return cli_usage_error(err, "%s has no option %s. Did you mean --%s?", command->name,
                               best.typed, best.nearest);
    return cli_usage_error(err, "%s has no option %s. See kingest %s --help", command->name,
                           best.typed, command->name);
}
