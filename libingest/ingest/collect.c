/* Walks the inputs, and decides what becomes of each member. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ingest/member.h"
#include "ingest/read.h"
#include "ingest/run.h"
#include "source/select.h"

kingest_status ki_run_tolerate(ki_run *run, kingest_status status, kingest_error *err) {
    if (status != KINGEST_EDATA && status != KINGEST_EUSAGE)
        return status;
    if (run->mode == KI_LIST) /* the list is right all the same */
        return ki_strings_add(&run->report->notes, err, "%s", err->message);
    run->first_failure = run->first_failure ? run->first_failure : status;
    return ki_strings_add(&run->report->failures, err, "%s", err->message);
}

static ki_shard *find_shard(const ki_run *run, const char *path) {
    size_t id = ki_map_get(&run->shard_ids[run->input], path);
    return id ? run->shards[id - 1] : NULL;
}

static ki_shard *new_shard(const ki_run *run, const char *path, ki_shard_state state) {
    ki_shard *shard = calloc(1, sizeof *shard);
    if (shard)
        *shard = (ki_shard){
            .path = strdup(path), .id = run->shard_count, .input = run->input, .state = state};
    return shard;
}

/* Takes over the shard, which may be NULL or lack its path if memory ran out. */
static kingest_status keep_shard(ki_run *run, ki_shard *shard, kingest_error *err) {
    size_t *id = shard && shard->path ? ki_map_at(&run->shard_ids[run->input], shard->path) : NULL;
    ki_shard **slot = id ? ki_array_add(&run->shards, &run->shard_count, sizeof(ki_shard *)) : NULL;
    if (!slot) {
        ki_shard_free(shard);
        return ki_out_of_memory(err);
    }
    *slot = shard;
    *id = run->shard_count;
    return KINGEST_OK;
}

/* Keeps what may be a table only for its place in a run of shards, since an archive may hold a
 * million text files. */
static kingest_status keep_if_counted(ki_run *run, ki_shard *shard, kingest_error *err) {
    enum { MOST_KEPT = 100000 };
    if (shard && shard->path) {
        ki_span stem = ki_member_stem(shard->path), counter = {stem.data + stem.size, 0};
        shard->maybe_table = true;
        if (shard->layout.names.count || run->shard_count >= MOST_KEPT ||
            !ki_previous_counter(stem, &counter)) {
            ki_shard_free(shard);
            return KINGEST_OK;
        }
    }
    return keep_shard(run, shard, err);
}

/* Whether -f takes the member by its name, and not as one of "train*". */
static bool is_named(kingest_strings globs, const char *path) {
    for (size_t i = 0; i < globs.count; i++) {
        const char *name = ki_base_name(globs.items[i]);
        if (!ki_has_suffix(name, "*") && ki_member_matches(name, ki_base_name(path)) &&
            ki_member_matches(globs.items[i], path))
            return true;
    }
    return false;
}

/* The output folder may be the very folder that is read. */
static bool is_own_output(const ki_run *run, const char *path) {
    return run->reading_output &&
           (ki_is_document(path) || ki_output_wrote(&run->output, path) ||
            (ki_starts_with(path, KI_FILES_FOLDER "/") && ki_member_kind_of(path) == KI_PARQUET));
}

static kingest_status list_member(ki_run *run, const ki_member *member, bool copied,
                                  kingest_error *err) {
    if (run->mode != KI_LIST)
        return KINGEST_OK;
    kingest_member *listed = KI_ADD(run->report->members, run->report->member_count);
    if (listed)
        *listed = (kingest_member){strdup(member->path), member->size, NULL, copied};
    return listed && listed->path ? KINGEST_OK : ki_out_of_memory(err);
}

static bool holds_shard_to_read(const ki_run *run, const char *archive) {
    for (size_t i = 0; i < run->shard_count; i++)
        if (run->shards[i]->state == KI_TO_READ && ki_starts_with(run->shards[i]->path, archive))
            return true;
    return false;
}

static kingest_status choose(void *user, const ki_member *member, ki_choice *choice,
                             kingest_error *err) {
    ki_run *run = user;
    const kingest_options *options = &run->settings.options;
    const char *path = member->path;
    /* A file that is read to its end in one range has the server's hash checked. */
    bool may_stop = run->mode >= KI_DRAFT_SAMPLE || (options->limit && !member->named);
    ki_choice unpack = may_stop ? KI_PEEK : KI_UNPACK;
    *choice = KI_SKIP;
    if (run->again) {
        const ki_shard *shard = find_shard(run, path);
        if (shard ? shard->state == KI_TO_READ : holds_shard_to_read(run, path))
            *choice = unpack;
        return KINGEST_OK;
    }
    if (is_own_output(run, path))
        return KINGEST_OK;
    ki_member_kind kind = ki_member_kind_of(path);
    bool selected, named = member->named || is_named(options->files, path);
    bool skipped = ki_member_matches_any(options->skip, path);
    KI_TRY(ki_wanted_offer(&run->wanted, path, &selected, err));
    selected &= !skipped;
    if (!skipped && (ki_member_matches_any(options->extract, path) ||
                     (selected && kind == KI_PARQUET && !member->archive))) {
        *choice = run->mode == KI_INGEST ? KI_AS_STORED : KI_SKIP;
        return list_member(run, member, true, err);
    }
    /* images.zip might hold anything; test.csv.zip holds what it says. */
    if (member->archive && !skipped && (selected || kind != KI_TABLE)) {
        *choice = unpack;
        return KINGEST_OK;
    }
    KI_TRY(list_member(run, member, false, err));
    if (kind == KI_TABLE || (selected && named && kind != KI_FOREIGN_TABLE))
        KI_TRY(keep_shard(run, new_shard(run, path, KI_LEFT_OUT), err));
    else if (!selected && kind == KI_MAYBE_TABLE)
        KI_TRY(keep_if_counted(run, new_shard(run, path, KI_LEFT_OUT), err));
    if (selected && (kind == KI_MAYBE_TABLE || find_shard(run, path)))
        *choice = unpack;
    else if (selected)
        ki_listing_add(kind == KI_FOREIGN_TABLE ? &run->foreign : &run->other, "%s", path);
    return KINGEST_OK;
}

static kingest_status copy_member(ki_run *run, const ki_member *member, ki_source *source,
                                  kingest_error *err) {
    if (!run->extractor) {
        char *folder = ki_format("%s/" KI_FILES_FOLDER, run->output.folder);
        char *state = ki_format("%s/" KI_FILES_FOLDER, run->output.state);
        kingest_status status = folder && state
                                    ? ki_extractor_open(folder, state, false, &run->extractor, err)
                                    : ki_out_of_memory(err);
        free(folder);
        free(state);
        KI_TRY(status);
    }
    /* A path that the user typed may be absolute, or climb. */
    bool typed = member->named || (run->inputs[run->input].file_count &&
                                   (*member->path == '/' || *member->path == '.'));
    uint64_t size;
    KI_TRY(ki_extract(run->extractor, typed ? ki_base_name(member->path) : member->path, NULL,
                      source, &run->watch, &size, err));
    run->report->files_copied++;
    return KINGEST_OK;
}

static kingest_status read_shard(ki_run *run, ki_shard *shard, const ki_member *member,
                                 ki_source *source, kingest_error *err) {
    memcpy(shard->checksum, member->checksum, sizeof shard->checksum);
    shard->alone = member->named && run->input_count == 1 && run->mode != KI_LIST;
    if (!run->again)
        KI_TRY(ki_limit_guess(&run->limiter, &run->settings, shard, err));
    shard->state = KI_TO_READ;
    kingest_status status =
        ki_read_shard(&run->crew, shard, source, run->mode >= KI_DRAFT_SAMPLE, err);
    if (status != KINGEST_OK)
        shard->state = KI_FAILED;
    if (shard->state == KI_EMPTY)
        ki_listing_add(run->crew.replay.size && shard->maybe_table ? &run->irregular : &run->empty,
                       "%s", shard->path);
    return ki_run_tolerate(run, status, err);
}

static kingest_status read_member(void *user, const ki_member *member, ki_choice choice,
                                  ki_source *source, kingest_error *err) {
    ki_run *run = user;
    if (choice == KI_AS_STORED)
        return ki_run_tolerate(run, copy_member(run, member, source, err), err);
    ki_shard *shard = find_shard(run, member->path);
    if (shard)
        return read_shard(run, shard, member, source, err);

    shard = new_shard(run, member->path, KI_TO_READ);
    if (!shard || !shard->path)
        return keep_shard(run, shard, err);
    shard->maybe_table = true;
    kingest_status status = read_shard(run, shard, member, source, err);
    if (status == KINGEST_OK)
        return (shard->state == KI_EMPTY ? keep_if_counted : keep_shard)(run, shard, err);
    ki_shard_free(shard);
    return status;
}

static kingest_status walk(ki_run *run, size_t input, kingest_error *err) {
    ki_visitor visitor = {run, choose, read_member, run->output.staging};
    const ki_local_file *file = run->inputs[input].files;
    run->reading_output = run->mode == KI_INGEST && file &&
                          ki_output_is(&run->output, (ki_span){file->path, file->hidden});
    run->input = input;
    return ki_walk(&run->inputs[input], &visitor, &run->watch, err);
}

kingest_status ki_collect(ki_run *run, kingest_error *err) {
    for (size_t i = 0; i < run->input_count; i++) {
        run->first_members[i] = run->report->member_count;
        KI_TRY(walk(run, i, err));
    }
    KI_TRY(ki_wanted_check(&run->wanted, err));
    kingest_strings *notes = &run->report->notes;
    char others[64];
    (void)snprintf(others, sizeof others,
                   "skipped %" PRIu64 " member%s no table: ", run->other.count,
                   run->other.count == 1 ? " that is" : "s that are");
    KI_TRY(ki_listing_note(&run->empty, "skipped as empty: ", "", notes, err));
    KI_TRY(ki_listing_note(
        &run->irregular,
        "skipped, because the first lines are not all of the same two or more fields: ",
        "; -f NAME reads such a file as a table", notes, err));
    KI_TRY(ki_listing_note(&run->foreign,
                           "skipped, because kingest does not read tables in this form: ",
                           "; --extract GLOB copies such files to OUT/files", notes, err));
    return ki_listing_note(&run->other, others, "; --extract GLOB copies such files to OUT/files",
                           notes, err);
}

kingest_status ki_collect_again(ki_run *run, kingest_error *err) {
    run->again = true;
    for (size_t i = 0; i < run->shard_count; i++) {
        ki_shard *shard = run->shards[i];
        if (shard->state != KI_TO_READ)
            continue;
        KI_TRY(walk(run, shard->input, err));
        if (shard->state == KI_TO_READ)
            return ki_fail(err, KINGEST_EDATA, "%s was gone when it had to be read again",
                           shard->path);
    }
    return KINGEST_OK;
}
