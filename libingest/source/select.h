/* Globs that name members. */
#pragma once

#include "kingest/common.h"

/* Whether `glob` names the member: it may match any run of whole folders and the file name, with or
 * without compression extensions. So "train.csv", "data" and "*.csv" all name "data/train.csv.gz".
 */
bool ki_member_matches(const char *glob, const char *path);
bool ki_member_matches_any(kingest_strings globs, const char *path);
