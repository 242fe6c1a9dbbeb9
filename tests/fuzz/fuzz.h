/* What every fuzz target includes. A failed assertion is a finding, like a sanitizer's report. */
#pragma once

#include <stdlib.h>

#include "base/text.h"
#include "support/check.h"

/* Each target defines it. `input` has a NUL after it, and is the target's to change. */
void fuzz_one(char *input, size_t size);

/* libFuzzer calls it, or replay.c does. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
