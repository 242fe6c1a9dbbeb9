#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "json.h"
#include "terminal.h"

enum { LONGEST_CREDENTIAL = 65536 };

static bool refuse_file(const char *path, kingest_error *err) {
    bool may_be_secret = !strpbrk(path, "./") || strchr(path, '"') || strstr(path, "KGAT_");
    if (may_be_secret)
        return cli_usage_error(err, "there is no such file. A token does not belong on the command "
                                    "line: paste it into `kingest auth -`");
    return cli_usage_error(err, "cannot open %s: %s", path, strerror(errno));
}

static bool read_stream(FILE *stream, const char *name, char *text, kingest_error *err) {
    size_t size = fread(text, 1, LONGEST_CREDENTIAL, stream);
    if (ferror(stream))
        return cli_usage_error(err, "cannot read %s: %s", name, strerror(errno));
    if (size == LONGEST_CREDENTIAL || strlen(text) != size)
        return cli_usage_error(err, "%s is no token and no kaggle.json", name);
    return true;
}

static bool read_typed(const kingest_monitor *monitor, char *text, kingest_error *err) {
    const char *line = getpass("Paste the token, or the line in kaggle.json: ");
    snprintf(text, LONGEST_CREDENTIAL, "%s", line ? line : "");
    *err = (kingest_error){KINGEST_ECANCELLED, "interrupted"};
    return !monitor->cancelled(monitor->user);
}

static bool read_file(const char *path, const kingest_monitor *monitor, char *text,
                      kingest_error *err) {
    FILE *file = fopen(path, "re");
    if (!file)
        return refuse_file(path, err);
    bool read = read_stream(file, path, text, err);
    struct stat info;
    if (read && monitor->note && fstat(fileno(file), &info) == 0 && (info.st_mode & 066))
        monitor->note(monitor->user, "other users can read the file that you gave, so delete it "
                                     "once its private copy is installed");
    (void)fclose(file); /* read only */
    return read;
}

static bool install(const char *path, const kingest_monitor *monitor, kingest_account *account,
                    kingest_error *err) {
    char text[LONGEST_CREDENTIAL + 1] = "";
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    bool read = !piped                 ? read_file(path, monitor, text, err)
                : isatty(STDIN_FILENO) ? read_typed(monitor, text, err)
                                       : read_stream(stdin, name, text, err);
    return read && kingest_auth_install(text, name, monitor, account, err) == KINGEST_OK;
}

static int print_json(const kingest_account *account) {
    cJSON *json = cJSON_CreateObject();
    return cli_print_json(json, cJSON_AddStringToObject(json, "user", account->user) &&
                                    cJSON_AddStringToObject(json, "kind", account->kind) &&
                                    cJSON_AddStringToObject(json, "place", account->place));
}

int cli_auth(const cli_arguments *arguments) {
    const kingest_monitor *monitor = &arguments->options.monitor;
    bool installing = arguments->operands.count > 0;
    kingest_account account;
    kingest_error err;
    if (installing ? !install(arguments->operands.items[0], monitor, &account, &err)
                   : kingest_auth_check(monitor, &account, &err) != KINGEST_OK)
        return cli_fail(&err);
    if (arguments->json)
        return print_json(&account);
    if (installing && arguments->quiet)
        return 0;
    printf("%s the %s ", installing ? "Installed" : "Kaggle accepts", account.kind);
    if (*account.user) {
        printf("of ");
        cli_put(stdout, account.user);
        putchar(' ');
    }
    printf("in ");
    cli_put(stdout, account.place);
    puts(installing ? ". Check it with: kingest auth" : "");
    return 0;
}
