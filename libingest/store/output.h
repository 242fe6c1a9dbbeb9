/* The output folder: its lock, its staging folder, and publishing from there. */
#pragma once

#include "base/text.h"
#include "store/ledger.h"

#define KI_REJECTED_FOLDER "rejected"
#define KI_FILES_FOLDER "files"

/* Zero is closed. */
typedef struct {
    char *folder;
    char *state;
    char *staging;
    int lock;
    bool locked;
    bool made_folder;
    ki_ledger ledger;
} ki_output;

/* Clears what a killed run left. Call ki_output_close() whatever the result. */
kingest_status ki_output_open(ki_output *output, const char *folder, kingest_error *err);
/* Removes the staging folder; and if nothing was ever published, all trace of the run. */
void ki_output_close(ki_output *output);

/* KINGEST_EUSAGE if publishing this table would take the place of someone else's file. */
kingest_status ki_output_check(const ki_output *output, const char *table, kingest_error *err);

bool ki_output_is(const ki_output *output, ki_span folder);
/* Whether an earlier run wrote `file`, below the output folder, as a table's. */
bool ki_output_wrote(const ki_output *output, const char *file);

/* Paths to free, where table number `id` is put together; NULL when memory runs out. */
char *ki_output_staged_folder(const ki_output *output, size_t id);
char *ki_output_staged_rejected(const ki_output *output, size_t id);
/* Puts that table in the place of any before it. Every file in it, at any depth, is a part. */
kingest_status ki_output_publish(ki_output *output, size_t id, const char *table,
                                 kingest_error *err);
