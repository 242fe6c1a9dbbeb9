/* Zip and gzip, as a file, from a pipe and from a server. How the bytes arrive must not matter. */
#include "fuzz.h"

#include "support/visits.h"

/* A small archive can hold gigabytes. */
#define MOST_READ (64 * KI_KIB)

static char *walk(ki_span bytes, memory_kind kind, size_t step) {
    visits seen = {.most = MOST_READ};
    kingest_status status = visit_bytes(&seen, "input", bytes, kind, step);
    assert_true(status == KINGEST_OK || status == KINGEST_EDATA);
    char *log = status == KINGEST_OK && !seen.failures ? ki_buffer_take(&seen.log) : NULL;
    visits_free(&seen);
    return log;
}

void fuzz_one(char *input, size_t size) {
    ki_span bytes = {input, size};
    char *file = walk(bytes, MEMORY_FILE, 0), *server = walk(bytes, MEMORY_SERVER, 1 + size % 97);
    if (file && server)
        assert_string_equal(file, server);
    /* A pipe is read by its members' own headers, which may differ from the directory. */
    free(walk(bytes, MEMORY_PIPE, size % 31));
    free(file);
    free(server);
}
