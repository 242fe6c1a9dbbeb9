#include "ingest/choose.h"

#include <stdlib.h>

#include "ingest/member.h"
#include "ingest/recipe.h"
#include "ingest/reuse.h"
#include "source/select.h"

#define LARGE_ARCHIVE (100 * KI_MIB)

kingest_status ki_choose_if_counted(ki_run *run, ki_shard *shard, kingest_error *err) {
    enum { MOST_KEPT = 100000 };
    if (!shard)
        return ki_out_of_memory(err);
    ki_span stem = ki_member_stem(shard->path), counter = {stem.data + stem.size, 0};
    shard->maybe_table = true;
    if (!shard->layout.names.count && run->shard_count < MOST_KEPT &&
        ki_previous_counter(stem, &counter))
        return ki_run_add_shard(run, shard, err);
    ki_shard_free(shard);
    return KINGEST_OK;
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
static bool is_own_output(const ki_visit *visit, const char *path) {
    return visit->reading_output &&
           (ki_is_document(path) || ki_output_wrote(&visit->run->output, path) ||
            (ki_starts_with(path, KI_FILES_FOLDER "/") && ki_member_kind_of(path) == KI_PARQUET));
}

static kingest_status list_member(const ki_visit *visit, const ki_member *member, bool copied,
                                  kingest_error *err) {
    ki_run *run = visit->run;
    if (run->mode != KI_LIST)
        return KINGEST_OK;
    kingest_member *listed = KI_ADD(run->report->members, run->report->member_count);
    if (listed)
        *listed = (kingest_member){strdup(member->path), member->size, NULL, visit->input,
                                   .copied = copied};
    return listed && listed->path ? KINGEST_OK : ki_out_of_memory(err);
}

static int by_start(const void *path, const void *listed) {
    return strncmp(path, *(const char *const *)listed, strlen(path));
}

/* Whether the member is awaited, or may be an archive that holds one. */
static bool leads_to_awaited(const ki_visit *visit, const char *path) {
    const kingest_strings *awaited = &visit->awaited;
    return awaited->count &&
           bsearch(path, awaited->items, awaited->count, sizeof(char *), by_start);
}

static kingest_status choose_copy(const ki_visit *visit, const ki_member *member, ki_choice *choice,
                                  kingest_error *err) {
    ki_run *run = visit->run;
    bool in_place = run->mode != KI_INGEST;
    if (!in_place && !run->settings.options.force)
        KI_TRY(ki_copies_check(&run->copies, &run->inputs[visit->input], member, &in_place, err));
    *choice = in_place ? KI_SKIP : KI_AS_STORED;
    return list_member(visit, member, true, err);
}

/* A member that may be no table gets its shard once it is read, unless an earlier run found out. */
static kingest_status choose_table(const ki_visit *visit, const ki_member *member, bool surely,
                                   bool *to_read, kingest_error *err) {
    ki_run *run = visit->run;
    ki_shard *shard = ki_shard_new(member->path, visit->input, KI_TO_READ);
    if (!shard)
        return ki_out_of_memory(err);
    shard->maybe_table = !surely;
    kingest_status status = ki_recipe_of_header(&run->settings, member, &shard->header_recipe, err);
    if (status == KINGEST_OK)
        status = ki_reuse_shard(run, shard, err);
    *to_read = shard->state == KI_TO_READ;
    if (status == KINGEST_OK && (surely || !*to_read))
        return ki_run_add_shard(run, shard, err);
    ki_shard_free(shard);
    return status;
}

static kingest_status choose_first(const ki_visit *visit, const ki_member *member, bool *unpack,
                                   ki_choice *choice, kingest_error *err) {
    ki_run *run = visit->run;
    const kingest_options *options = &run->settings.options;
    const char *path = member->path;
    ki_member_kind kind = ki_member_kind_of(path);
    bool selected, named = member->named || is_named(options->files, path);
    bool skipped = ki_member_matches_any(options->skip, path);
    KI_TRY(ki_wanted_offer(&run->wanted, path, &selected, err));
    selected &= !skipped;
    if (!skipped && (ki_member_matches_any(options->extract, path) ||
                     (selected && kind == KI_PARQUET && !member->archive)))
        return choose_copy(visit, member, choice, err);
    /* images.zip might hold anything; test.csv.zip holds what it says. */
    *unpack = member->archive && !skipped && (selected || kind != KI_TABLE);
    if (*unpack && kind != KI_TABLE && member->size >= LARGE_ARCHIVE &&
        member->size != KINGEST_UNKNOWN_SIZE)
        ki_watch_note(&run->watch, "%s is searched for tables; if it has none, --skip spares that",
                      path);
    if (*unpack)
        return KINGEST_OK;
    KI_TRY(list_member(visit, member, false, err));
    bool surely = kind == KI_TABLE || (selected && named && kind != KI_FOREIGN_TABLE);
    if (!surely && kind != KI_MAYBE_TABLE)
        return selected ? ki_skipped_add(&run->skipped,
                                         kind == KI_FOREIGN_TABLE ? KI_SKIPPED_FOREIGN
                                                                  : KI_SKIPPED_OTHER,
                                         path, err)
                        : KINGEST_OK;
    if (selected)
        return choose_table(visit, member, surely, unpack, err);
    return (surely ? ki_run_add_shard
                   : ki_choose_if_counted)(run, ki_shard_new(path, visit->input, KI_LEFT_OUT), err);
}

static bool is_in_share(const ki_run *run, const ki_member *member) {
    size_t size = strlen(member->path);
    for (size_t i = 0; i < run->share.count; i++) {
        const char *wanted = run->share.items[i];
        if (strncmp(wanted, member->path, size) == 0 && (!wanted[size] || wanted[size] == '/'))
            return true;
    }
    return false;
}

kingest_status ki_choose(const ki_visit *visit, const ki_member *member, ki_choice *choice,
                         kingest_error *err) {
    const ki_run *run = visit->run;
    bool unpack = false;
    *choice = KI_SKIP;
    if (run->again) {
        const ki_shard *shard = ki_run_find_shard(run, visit->input, member->path);
        unpack = shard ? shard->state == KI_TO_READ : leads_to_awaited(visit, member->path);
    } else if (run->mode == KI_STAGE ? is_in_share(run, member)
                                     : !is_own_output(visit, member->path)) {
        KI_TRY(choose_first(visit, member, &unpack, choice, err));
    }
    /* A file that is read to its end in one range has the server's hash checked. */
    bool may_stop = run->mode >= KI_DRAFT_SAMPLE || (run->settings.options.limit && !member->named);
    if (unpack)
        *choice = may_stop ? KI_PEEK : KI_UNPACK;
    return KINGEST_OK;
}
