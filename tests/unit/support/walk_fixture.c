#include "support/walk_fixture.h"

ki_buffer rows, packed, expected;
visits seen;

int clean_up(void **state) {
    (void)state;
    ki_buffer_free(&rows);
    ki_buffer_free(&packed);
    ki_buffer_free(&expected);
    visits_free(&seen);
    seen = (visits){0};
    return 0;
}

/* The files may lie in `packed` itself. */
static ki_span replace_packed(ki_buffer made) {
    ki_buffer_free(&packed);
    packed = made;
    return contents(&packed);
}

ki_span zipped(const packed_file *files, unsigned flavour) {
    ki_buffer made = {0};
    pack_zip(&made, files, flavour);
    return replace_packed(made);
}

ki_span archived(const packed_file *files, const char *format, const char *filter) {
    ki_buffer made = {0};
    pack_with_libarchive(&made, files, format, filter);
    return replace_packed(made);
}

const char *log_of(const packed_file *files) {
    expected.size = 0;
    log_files(&expected, files);
    return ki_buffer_string(&expected);
}
