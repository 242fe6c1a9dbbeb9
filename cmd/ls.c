#include "known.h"
#include "results.h"
#include "terminal.h"

enum { WIDEST_ALIGNED = 60 };

static void print_members(const kingest_report *report) {
    size_t width = 0;
    for (size_t i = 0; i < report->member_count; i++)
        width = cli_widen(width, report->members[i].path, WIDEST_ALIGNED);
    for (size_t i = 0; i < report->member_count; i++) {
        const kingest_member *member = &report->members[i];
        const char *fate = member->table    ? member->table
                           : member->copied ? "copied to files/"
                                            : NULL;
        printf("%9s  ", kingest_show_bytes(member->size).text);
        cli_put_cell(stdout, member->path, cli_widen(fate ? width : 0, member->path, SIZE_MAX));
        if (fate) {
            printf("  -> ");
            cli_put(stdout, fate);
        }
        printf("\n");
    }
}

int cli_ls(const cli_arguments *arguments) {
    kingest_error err;
    kingest_report *report;
    kingest_status status = kingest_list(arguments->operands, &arguments->options, &report, &err);
    if (!report)
        return cli_fail(&err);
    cli_end_progress();
    int code = arguments->json ? cli_print_as(report, "members") : 0;
    if (!arguments->json)
        print_members(report);
    cli_say_notes(arguments, report, false);
    cli_remember(arguments, report);
    kingest_report_free(report);
    return code ? code : cli_exit_code(status);
}
