#include "ingest/skipped.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/listing.h"
#include "base/text.h"

kingest_status ki_skipped_add(ki_skipped *skipped, ki_skip_reason reason, const char *path,
                              kingest_error *err) {
    char **first = skipped->first[reason];
    size_t rank = KI_MIN(skipped->counts[reason], KI_SKIPPED_NAMED);
    skipped->counts[reason]++;
    while (rank && ki_natural_compare(path, first[rank - 1]) < 0)
        rank--;
    if (rank == KI_SKIPPED_NAMED)
        return KINGEST_OK;
    char *copy = strdup(path);
    if (!copy) {
        skipped->counts[reason]--;
        return ki_out_of_memory(err);
    }
    free(first[KI_SKIPPED_NAMED - 1]);
    memmove(first + rank + 1, first + rank, (KI_SKIPPED_NAMED - 1 - rank) * sizeof *first);
    first[rank] = copy;
    return KINGEST_OK;
}

kingest_status ki_skipped_notes(const ki_skipped *skipped, kingest_strings *notes,
                                kingest_error *err) {
    uint64_t count = skipped->counts[KI_SKIPPED_OTHER];
    char others[64];
    (void)snprintf(others, sizeof others, "skipped %" PRIu64 " member%s no table: ", count,
                   count == 1 ? " that is" : "s that are");
    const char *extract = "; --extract GLOB copies such files to OUT/files";
    const char *const words[KI_SKIP_REASONS][2] = {
        {"skipped as empty: ", ""},
        {"skipped, because the first lines are not all of the same two or more fields: ",
         "; -f NAME reads such a file as a table"},
        {"skipped, because kingest does not read tables in this form: ", extract},
        {others, extract},
    };
    for (size_t reason = 0; reason < KI_SKIP_REASONS; reason++) {
        ki_listing listing = {0};
        for (size_t i = 0; i < KI_SKIPPED_NAMED && skipped->first[reason][i]; i++)
            ki_listing_add(&listing, "%s", skipped->first[reason][i]);
        listing.count = skipped->counts[reason];
        KI_TRY(ki_listing_note(&listing, words[reason][0], words[reason][1], notes, err));
    }
    return KINGEST_OK;
}

void ki_skipped_free(ki_skipped *skipped) {
    for (size_t reason = 0; reason < KI_SKIP_REASONS; reason++)
        for (size_t i = 0; i < KI_SKIPPED_NAMED; i++)
            free(skipped->first[reason][i]);
}
