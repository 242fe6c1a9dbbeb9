/* The output folder: its lock and its staging folder (output.c), which of its files are kingest's
 * (owned.c), and publishing (publish.c). For one thread at a time. */
#pragma once

#include "base/text.h"
#include "base/watch.h"
#include "store/ledger.h"

#define KI_REJECTED_FOLDER "rejected"
#define KI_FILES_FOLDER "files"

/* Something staged, and the place that it is to take. Either may be missing. */
typedef struct {
    char *staged;
    char *place;
    bool final; /* it cannot be undone */
} ki_move;

typedef struct {
    ki_move *items;
    size_t count;
    size_t done;
} ki_moves;

typedef enum { KI_LEDGER_MOVES, KI_TABLE_MOVES, KI_FILE_MOVES, KI_ROUNDS } ki_round;

/* What the next commit publishes. */
typedef struct {
    kingest_strings tables;
    kingest_strings unsynced;
    ki_ledger files;
    ki_moves moves[KI_ROUNDS];
    bool moves_rejected;
} ki_pending;

/* Zero is closed. */
typedef struct {
    char *folder;
    char *state;   /* other folders in it are left alone; make them with ki_make_own_folder() */
    char *staging; /* this run's scratch */
    char *rejected;
    char *lock_path;
    char *ledger_path;
    ki_watch *watch;
    int lock;
    bool locked;
    bool shared;
    bool made_folder;
    bool retimed; /* `ledger` knows more than its file */
    ki_ledger ledger;
    ki_pending pending;
} ki_output;

/* A run has the folder to itself, and clears what killed runs left in staging. `shared` ones have
 * it together, each with a staging folder of its own, and publish nothing; any other run waits for
 * them. Call ki_output_close() whatever the result. */
kingest_status ki_output_open(ki_output *output, const char *folder, bool shared, ki_watch *watch,
                              kingest_error *err);
/* Removes the staging folder; and if nothing was ever published or kept, all trace of the run. */
void ki_output_close(ki_output *output);
bool ki_output_is(const ki_output *output, ki_span folder);

/* KINGEST_EUSAGE if publishing this table would take the place of someone else's file. A file of
 * kingest's that has been damaged since is still kingest's. */
kingest_status ki_output_check(const ki_output *output, const char *table, kingest_error *err);
/* Whether an earlier run wrote `file`, below the output folder, as a table's. */
bool ki_output_wrote(const ki_output *output, const char *file);
/* Whether the table's folder and its rejected rows are just the files, byte for byte, that were
 * published with this `origin`. It reads only those whose times have changed, as by a copy. */
bool ki_output_intact(ki_output *output, const char *table, uint64_t origin);

/* Paths to free, where table number `id` is put together; NULL when memory runs out. */
char *ki_output_staged_folder(const ki_output *output, size_t id);
char *ki_output_staged_rejected(const ki_output *output, size_t id);
/* Adds that table to the next commit. Every file in it, at any depth, is a part, and gains the
 * extension .parquet. The sorted `checksums` list them by their paths below the table's folder. */
kingest_status ki_output_add_table(ki_output *output, size_t id, const char *table, uint64_t origin,
                                   const ki_ledger *checksums, kingest_error *err);
/* Stages `text` as the file `name` of the output folder, and adds it to the next commit. */
kingest_status ki_output_add_file(ki_output *output, const char *name, ki_span text,
                                  kingest_error *err);
/* Puts all that was added in the place of what was there, the tables first, and syncs it. A failure
 * puts the old back. A kill leaves each table and each file old or new. Call it once, and last: it
 * removes the other files in staging. */
kingest_status ki_output_commit(ki_output *output, kingest_error *err);
