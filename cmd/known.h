/* The names that Tab knows without the network: from local files, and from a small cache of what
 * earlier runs saw on Kaggle. It is all a courtesy, so no failure is reported. */
#pragma once

#include "cli.h"

typedef struct {
    void (*take)(void *user, const char *name);
    void *user;
} cli_receiver;

/* Gives the names of the `kinds`, OFFER_ bits, that suit the arguments typed so far. */
void cli_known_names(const cli_arguments *typed, unsigned kinds, cli_receiver to);

/* Remembers the Kaggle names among the operands of a run that succeeded, with the members and
 * columns in `report`, which may be NULL. */
void cli_remember(const cli_arguments *arguments, const kingest_report *report);
