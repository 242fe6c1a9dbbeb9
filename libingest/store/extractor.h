/* What extract.c, which judges the places, shares with draft.c, which writes the files. */
#pragma once

#include "store/confine.h"
#include "store/extract.h"

struct ki_extractor {
    char *folder;
    char *states; /* the output's state folder, and ours inside it */
    char *state;
    char *ledger_path;
    ki_watch *watch;
    bool for_fetch;
    bool force;
    bool has_state; /* that folder exists */
    ki_ledger ledger;
    kingest_strings *unsynced;
    kingest_strings own_unsynced;
};

kingest_status ki_extractor_make_state(ki_extractor *extractor, kingest_error *err);
/* Fails if the place is taken, or with `force` clears it of someone else's file. */
kingest_status ki_extractor_make_way(ki_extractor *extractor, const ki_place *place,
                                     const char *path, kingest_error *err);
/* Tells the ledger of a draft that is about to take its place. */
kingest_status ki_extractor_claim(ki_extractor *extractor, const ki_draft *draft,
                                  const struct stat *info, kingest_error *err);

static inline uint64_t ki_origin_seal(const char *origin) {
    return origin ? ki_fingerprint(origin) : 0;
}
