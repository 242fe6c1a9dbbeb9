/* A folder with a file for each Kaggle name, whose lines are a letter for their kind and a name. */
#pragma once

#include "known.h"

/* Adds `lines`, each of which ends in a line feed, unless `source` is no Kaggle name. */
void cli_cache_add(const char *source, const char *lines);
/* Gives the names on the lines that begin with `kind`. */
void cli_cache_read(const char *source, char kind, cli_receiver to);
void cli_cache_list(cli_receiver to);
