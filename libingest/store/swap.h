/* Trading something staged for what is in its place. */
#pragma once

#include "base/error.h"

/* Each of the two is a file, a folder or missing. A reader of `place` finds the old or the new;
 * where the file system cannot exchange two folders, for an instant neither. Swapping again undoes
 * it, unless *final has been set: then the old is gone. */
kingest_status ki_swap(const char *staged, const char *place, bool *final, kingest_error *err);
