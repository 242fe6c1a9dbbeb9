/* The runs into which faults are injected, in the current folder. */
#pragma once

#include "base/buffer.h"

#define OUT "out"

typedef enum { EARLIER, LATER } edition;

/* What a run may replace, each as a whole. The tables' folders come first. */
#define TABLE_COUNT 3
#define UNIT_COUNT 9
extern const char *const units[UNIT_COUNT];

/* Fingerprints of those, 0 for what is missing, and last of all other files but the state. */
typedef struct {
    uint64_t of[UNIT_COUNT + 1];
} snapshot;

typedef struct {
    const char *name;
    /* Sets *in_part if it went on after a failure. */
    kingest_status (*run)(edition which, bool *in_part, kingest_error *err);
    bool needs_server; /* so it runs only by name, from tests/e2e/test_remote_faults.py */
} scene;

#define SCENE_COUNT 7
extern const scene scenes[SCENE_COUNT];

void write_sources(void);
snapshot take_snapshot(void);
