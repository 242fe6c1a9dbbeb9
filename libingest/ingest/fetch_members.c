/* Streams an input's members into files, without storing the archive. */
#include "base/text.h"
#include "ingest/fetch.h"
#include "source/select.h"
#include "source/wanted.h"

#define FAILURES_TOLD 10

typedef struct {
    ki_fetch *fetch;
    const char *origin;
    ki_wanted wanted;
    ki_buffer path;
    size_t failures; /* of single members, which stop no other */
    kingest_error first_failure;
} unzip;

/* A lone compressed file is what --unzip is asked to unpack; one inside an archive is not. */
static ki_choice choice_for(const ki_member *member) {
    return member->named ? KI_UNPACK : KI_AS_STORED;
}

static kingest_status find_path(unzip *run, const ki_member *member, const char **out,
                                kingest_error *err) {
    const char *alone = run->fetch->alone, *name = member->path;
    run->path.size = 0;
    if (alone) /* Kaggle sends it without its folder */
        ki_buffer_append(&run->path, alone, (size_t)(ki_base_name(alone) - alone));
    if (member->named)
        name = ki_base_name(name);
    ki_buffer_append(&run->path, name, member->named ? ki_unpacked_length(name) : strlen(name));
    *out = ki_buffer_string(&run->path);
    return ki_buffer_check(&run->path, err);
}

static kingest_status carry_on(unzip *run, kingest_status status, const kingest_error *err) {
    if (status != KINGEST_EUSAGE && status != KINGEST_EDATA)
        return status;
    if (run->failures++ == 0)
        run->first_failure = *err;
    else if (run->failures <= FAILURES_TOLD)
        ki_watch_note(&run->fetch->watch, "%s", err->message);
    return KINGEST_OK;
}

static kingest_status choose(void *user, const ki_member *member, ki_choice *choice,
                             kingest_error *err) {
    unzip *run = user;
    bool picked;
    *choice = KI_SKIP;
    KI_TRY(ki_wanted_offer(&run->wanted, member->path, &picked, err));
    if (!picked || ki_member_matches_any(run->fetch->options->skip, member->path))
        return KINGEST_OK;
    const char *path;
    KI_TRY(find_path(run, member, &path, err));
    uint64_t size;
    kingest_status status = ki_extract_check(run->fetch->extractor, path, run->origin, &size, err);
    if (status == KINGEST_OK && size == KINGEST_UNKNOWN_SIZE)
        *choice = choice_for(member);
    else if (status == KINGEST_OK)
        ki_fetch_tell(run->fetch, (kingest_fetched){path, size, true});
    return carry_on(run, status, err);
}

static kingest_status write_member(void *user, const ki_member *member, ki_choice choice,
                                   ki_source *source, kingest_error *err) {
    (void)choice;
    unzip *run = user;
    ki_fetch *fetch = run->fetch;
    const char *path;
    KI_TRY(find_path(run, member, &path, err));
    ki_watch_member(&fetch->watch, path);
    uint64_t size;
    kingest_status status =
        ki_extract(fetch->extractor, path, run->origin, source, &fetch->watch, &size, err);
    if (status == KINGEST_OK)
        ki_fetch_tell(fetch, (kingest_fetched){path, size, false});
    return carry_on(run, status, err);
}

static kingest_status walk(unzip *run, kingest_error *err) {
    ki_visitor visitor = {.user = run, .choose = choose, .read = write_member};
    KI_TRY(ki_walk(&run->fetch->input, &visitor, &run->fetch->watch, err));
    if (!run->failures)
        return ki_wanted_check(&run->wanted, err);
    *err = run->first_failure;
    if (run->failures > 1)
        ki_error_set(err, err->status, "%s. In all, %zu files were not written", err->message,
                     run->failures);
    return err->status;
}

kingest_status ki_fetch_members(ki_fetch *fetch, kingest_error *err) {
    unzip run = {
        .fetch = fetch,
        .origin = fetch->input.blob ? fetch->input.blob->identity : NULL,
        .wanted.globs = fetch->alone ? (kingest_strings){0} : fetch->options->files,
    };
    kingest_status status = walk(&run, err);
    ki_wanted_free(&run.wanted);
    ki_buffer_free(&run.path);
    return status;
}
