#include "base/listing.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

enum { MOST_LISTED = 8 };

void ki_listing_add(ki_listing *listing, const char *format, ...) {
    if (listing->count++ >= MOST_LISTED)
        return;
    char item[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    ki_buffer_printf(&listing->text, "%s%s", listing->count > 1 ? ", " : "", item);
}

kingest_status ki_listing_note(ki_listing *listing, const char *before, const char *after,
                               kingest_strings *notes, kingest_error *err) {
    if (listing->count > MOST_LISTED)
        ki_buffer_printf(&listing->text, " and %" PRIu64 " more", listing->count - MOST_LISTED);
    kingest_status status = ki_buffer_check(&listing->text, err);
    if (listing->count && status == KINGEST_OK)
        status =
            ki_strings_add(notes, err, "%s%s%s", before, ki_buffer_string(&listing->text), after);
    ki_buffer_free(&listing->text);
    return status;
}
