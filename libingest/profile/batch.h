/* How many values the parts of a profile take in one call, at most. */
#pragma once

#define KI_PROFILE_BATCH 512
