/* Fails each allocation and disk call in turn, and kills the run before each disk call. Whatever
 * comes of it, each table is the old one or the new one, and a rerun ends as a clean run does.
 *
 * Usage: [SCENE=name] test_faults [--every-call] */
#include "support/check.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "inject.h"
#include "scenes.h"
#include "support/scratch.h"

static bool every_call;

typedef struct {
    const scene *scene;
    sweep *sweep;
    bool replaces;
    snapshot before, after;
} trial;

#define expect(trial, condition, what)                                                             \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s, with call %zu (%s) struck: %s: %s", (trial)->scene->name,                \
                     (trial)->sweep->next, (trial)->sweep->call, #condition, what);                \
    } while (0)

static void run_cleanly(const trial *t, edition which) {
    kingest_error err;
    bool in_part;
    expect(t, t->scene->run(which, &in_part, &err) == KINGEST_OK, err.message);
}

static void set_the_scene(const trial *t) {
    kingest_error err;
    assert_ok(ki_remove_tree(OUT, &err));
    if (t->replaces)
        run_cleanly(t, EARLIER);
}

static void expect_finished(const trial *t) {
    snapshot now = take_snapshot();
    for (size_t i = 0; i <= UNIT_COUNT; i++)
        expect(t, now.of[i] == t->after.of[i], i < UNIT_COUNT ? units[i] : "other files");
}

static void expect_old_or_new(const trial *t, bool tables_are_old) {
    snapshot now = take_snapshot();
    bool may_be_missing = t->sweep->no_exchange && t->sweep->kind == FAULT_KILL;
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        bool old = now.of[i] == t->before.of[i], table = i < TABLE_COUNT;
        /* The schema lists only the tables that were made. */
        if (table && tables_are_old)
            expect(t, old, units[i]);
        else if (strcmp(units[i], "schema.json") != 0 || t->sweep->kind == FAULT_KILL)
            expect(t, old || now.of[i] == t->after.of[i] || (may_be_missing && table && !now.of[i]),
                   units[i]);
    }
    expect(t, !now.of[UNIT_COUNT], "other files");
}

static size_t open_descriptors(void) {
    size_t count = 0;
    for (int fd = 0; fd < 64; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static void run_and_fail(const trial *t) {
    kingest_error err = {0};
    bool in_part;
    size_t descriptors = open_descriptors();
    sweep_arm();
    kingest_status status = t->scene->run(LATER, &in_part, &err);
    sweep_disarm();
    expect(t, open_descriptors() == descriptors, "a file is left open");
    if (status == KINGEST_OK) {
        expect_finished(t);
        return;
    }
    expect(t, t->sweep->struck && err.status == status && *err.message, err.message);
    expect(t, t->sweep->kind != FAULT_FULL || status == KINGEST_EDISK, err.message);
    expect_old_or_new(t, !in_part && !t->sweep->no_exchange);
}

static void run_and_die(const trial *t) {
    pid_t child = fork();
    if (child == 0) {
        kingest_error err;
        bool in_part;
        sweep_arm();
        _exit(t->scene->run(LATER, &in_part, &err));
    }
    int status;
    expect(t, waitpid(child, &status, 0) == child && status == 0, "the child failed");
    expect_old_or_new(t, false);
}

static void sweep_scene(const scene *which, fault_kind kind, bool replaces, bool no_exchange) {
    trial t = {which, sweep_start(kind, every_call, no_exchange), .replaces = replaces};
    set_the_scene(&t);
    t.before = take_snapshot();
    run_cleanly(&t, LATER);
    t.after = take_snapshot();
    assert_memory_not_equal(&t.before, &t.after, sizeof t.after);
    size_t faults = 0;
    set_the_scene(&t);
    do {
        (kind == FAULT_KILL ? run_and_die : run_and_fail)(&t);
        faults += t.sweep->struck;
        /* To save time, the next fault's run is the rerun of one that changed nothing. */
        snapshot now = take_snapshot();
        if (!every_call && kind != FAULT_KILL && !memcmp(&now, &t.before, sizeof now))
            continue;
        run_cleanly(&t, LATER);
        expect_finished(&t);
        set_the_scene(&t);
    } while (t.sweep->struck);
    print_message("%s: %zu faults\n", which->name, faults);
    assert_true(faults > 1);
}

/* The usual run takes a first run and a file system without exchange for the plain scene alone. */
static void sweep_scenes(fault_kind kind) {
    const char *only = getenv("SCENE");
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        if (only ? strcmp(only, scenes[i].name) != 0 : scenes[i].needs_server)
            continue;
        sweep_scene(&scenes[i], kind, true, false);
        if (kind != FAULT_MEMORY && (every_call || i == 0)) {
            sweep_scene(&scenes[i], kind, false, false);
            sweep_scene(&scenes[i], kind, true, true);
        }
    }
}

static void each_allocation_fails(void **state) {
    (void)state;
    sweep_scenes(FAULT_MEMORY);
}

static void each_disk_call_fails(void **state) {
    (void)state;
    sweep_scenes(FAULT_DISK);
}

static void the_disk_fills_at_each_call(void **state) {
    (void)state;
    sweep_scenes(FAULT_FULL);
}

static void a_kill_comes_before_each_disk_call(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* forks are slow there, and a dead process leaks nothing */
#endif
    sweep_scenes(FAULT_KILL);
}

int main(int count, char **arguments) {
    every_call = count > 1 && strcmp(arguments[1], "--every-call") == 0;
    enter_scratch_folder();
    write_sources();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_fails),
        cmocka_unit_test(each_disk_call_fails),
        cmocka_unit_test(the_disk_fills_at_each_call),
        cmocka_unit_test(a_kill_comes_before_each_disk_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
