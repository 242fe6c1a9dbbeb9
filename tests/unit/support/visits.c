#include "support/visits.h"

#include "base/crc.h"
#include "source/select.h"
#include "support/check.h"

static void log_file(ki_buffer *log, const char *path, ki_span data) {
    if (data.size <= 16)
        ki_buffer_printf(log, "%s=%.*s;", path, (int)data.size, data.size ? data.data : "");
    else
        ki_buffer_printf(log, "%s=%zu/%x;", path, data.size, ki_crc32(0, data.data, data.size));
}

void log_files(ki_buffer *log, const packed_file *files) {
    for (; files->name; files++)
        log_file(log, files->name, files->data);
}

static void note(void *user, const char *text) {
    ki_buffer_printf(&((visits *)user)->messages, "%s\n", text);
}

static kingest_status choose(void *user, const ki_member *member, ki_choice *choice,
                             kingest_error *err) {
    (void)err;
    visits *seen = user;
    seen->asked++;
    if (!seen->glob || ki_member_matches(seen->glob, member->path))
        *choice = seen->choice ? seen->choice : KI_UNPACK;
    else
        *choice = KI_SKIP;
    return KINGEST_OK;
}

static kingest_status take(void *user, const ki_member *member, ki_choice choice, ki_source *source,
                           kingest_error *err) {
    (void)choice;
    visits *seen = user;
    ki_buffer data = {0};
    kingest_status status =
        seen->most ? ki_source_fill(source, ki_buffer_reserve(&data, seen->most), seen->most,
                                    &data.size, err)
                   : read_all(source, seen->capacity ? seen->capacity : 40000, &data, err);
    if (status == KINGEST_OK) {
        log_file(&seen->log, member->path, contents(&data));
    } else {
        ki_buffer_printf(&seen->log, "%s!;", member->path);
        note(seen, err->message);
        seen->failures++;
    }
    seen->last = *member;
    seen->last.path = NULL;
    ki_buffer_free(&data);
    return KINGEST_OK;
}

kingest_status visit_input(visits *seen, ki_input *input) {
    seen->log.size = seen->messages.size = seen->asked = seen->failures = 0;
    ki_watch watch;
    kingest_error err;
    ki_watch_init(&watch, &(kingest_monitor){.user = seen, .note = note});
    ki_visitor visitor = {.user = seen, .choose = choose, .read = take};
    kingest_status status = ki_walk(input, &visitor, &watch, &err);
    if (status != KINGEST_OK)
        note(seen, err.message);
    seen->progress = watch.progress;
    ki_watch_destroy(&watch);
    return status;
}

kingest_status visit_blob(visits *seen, memory_blob *blob) {
    kingest_status status = visit_input(seen, &(ki_input){.blob = &blob->blob, .named = true});
    assert_false(blob->is_open);
    return status;
}

kingest_status visit_bytes(visits *seen, const char *name, ki_span bytes, memory_kind kind,
                           size_t step) {
    memory_blob blob = memory_blob_of(name, bytes.data, bytes.size, kind, step);
    return visit_blob(seen, &blob);
}

void visits_free(visits *seen) {
    ki_buffer_free(&seen->log);
    ki_buffer_free(&seen->messages);
}

void assert_walks_to(const char *name, ki_span bytes, const char *expected) {
    static const size_t steps[] = {0, 1, 9, 5000}, capacities[] = {KI_MIB, 700, 1, 33};
    visits seen = {0};
    for (memory_kind kind = MEMORY_FILE; kind <= MEMORY_SERVER; kind++)
        for (size_t i = 0; i < KI_COUNT(steps); i++) {
            seen.capacity = capacities[i];
            if (visit_bytes(&seen, name, bytes, kind, steps[i]) != KINGEST_OK)
                fail_msg("%s: %s", name, ki_buffer_string(&seen.messages));
            assert_log(seen, expected);
        }
    visits_free(&seen);
}
