/* Refusing a mistyped word, and naming the nearest right one. */
#pragma once

#include "options.h"

/* Both fill in a KINGEST_EUSAGE and return false. */
bool cli_no_such_command(const char *word, kingest_error *err);
bool cli_no_such_option(const cli_command *command, const char *word, kingest_error *err);
