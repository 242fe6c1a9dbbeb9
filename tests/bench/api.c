/* `kingest ingest SRC -o OUT -q`, as a C user of the shared library would write it. */
#include <stdio.h>

#include <kingest/kingest.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s SRC OUT\n", argv[0]);
        return 2;
    }
    const char *source = argv[1];
    kingest_options options = {.out = argv[2]};
    kingest_report *report;
    kingest_error err;
    kingest_status status = kingest_ingest((kingest_strings){&source, 1}, &options, &report, &err);
    kingest_report_free(report);
    if (status != KINGEST_OK)
        fprintf(stderr, "%s\n", err.message);
    return status != KINGEST_OK;
}
