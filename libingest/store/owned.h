/* For the rest of store/: the files that a table has in the output folder. */
#pragma once

#include "store/output.h"

/* A path to free, below the output folder; NULL when memory runs out. */
char *ki_rejected_file(const char *table);

/* ki_output_check(), which also lists the files in `outgoing`, unsealed. */
kingest_status ki_list_outgoing(const ki_output *output, const char *table, ki_ledger *outgoing,
                                kingest_error *err);
