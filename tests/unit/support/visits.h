/* Walks an input and writes down what it was given. */
#pragma once

#include "source/walk.h"
#include "support/memory.h"
#include "support/packers.h"

typedef struct {
    /* Which members to take, and how. Zero takes all with KI_UNPACK, in large reads. */
    const char *glob;
    ki_choice choice;
    size_t capacity;
    size_t most; /* stop reading a member after this many bytes */

    /* "path=content;" for each member, with a long one as its size and CRC; "path!;" if it failed.
     */
    ki_buffer log;
    ki_buffer messages; /* notes and errors, the walk's own too */
    size_t asked, failures;
    ki_member last; /* that was read, less its path */
    kingest_progress progress;
} visits;

/* Each forgets the results of an earlier walk. */
kingest_status visit_input(visits *seen, ki_input *input);
kingest_status visit_blob(visits *seen, memory_blob *blob);
kingest_status visit_bytes(visits *seen, const char *name, ki_span bytes, memory_kind kind,
                           size_t step);
void visits_free(visits *seen);

/* Appends what the log has for these files. */
void log_files(ki_buffer *log, const packed_file *files);
/* As a file, from a pipe and from a server, in pieces of several sizes, the log is `expected`. */
void assert_walks_to(const char *name, ki_span bytes, const char *expected);

#define assert_log(seen, expected) assert_string_equal(ki_buffer_string(&(seen).log), expected)
#define assert_said(seen, text)                                                                    \
    do {                                                                                           \
        if (!strstr(ki_buffer_string(&(seen).messages), text))                                     \
            fail_msg("no \"%s\" in: %s", text, ki_buffer_string(&(seen).messages));                \
    } while (0)
