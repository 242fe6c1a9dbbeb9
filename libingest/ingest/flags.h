/* Options as the flags that would give them. */
#pragma once

#include "kingest/ingest.h"

/* Adds each that shapes the result, ready for a shell: "--type 'a b=int8'". */
kingest_status ki_flags_of(const kingest_options *options, kingest_strings *out,
                           kingest_error *err);
