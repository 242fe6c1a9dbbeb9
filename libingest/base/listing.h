/* Notes that name a few of many things. */
#pragma once

#include "base/buffer.h"

/* Names the first few of many things, and counts them all. Zero is empty. */
typedef struct {
    ki_buffer text;
    uint64_t count;
} ki_listing;

KI_PRINTF(2, 3) void ki_listing_add(ki_listing *listing, const char *format, ...);
/* Adds the note "BEFORE a, b and 3 more AFTER" unless the listing is empty, and frees that. */
kingest_status ki_listing_note(ki_listing *listing, const char *before, const char *after,
                               kingest_strings *notes, kingest_error *err);
