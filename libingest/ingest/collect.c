#include "ingest/collect.h"

#include <stdlib.h>

#include "ingest/choose.h"
#include "ingest/preview.h"
#include "ingest/read.h"
#include "ingest/recipe.h"
#include "ingest/reuse.h"

/* As when an earlier run has left some. */
static bool any_has_header(const ki_run *run) {
    for (size_t i = 0; i < run->shard_count; i++)
        if (ki_shard_has_header(run->shards[i]))
            return true;
    return false;
}

/* Lets go of the run's lock while it reads. */
static kingest_status read_shard(ki_run *run, ki_shard *shard, const ki_member *member,
                                 ki_source *source, kingest_error *err) {
    memcpy(shard->checksum, member->checksum, sizeof shard->checksum);
    shard->alone |= run->input_count == 1 &&
                    (member->named || (member->sole && !run->again && !any_has_header(run))) &&
                    run->mode != KI_LIST && run->mode != KI_STAGE;
    shard->visited = true;
    if (!shard->has_quota)
        KI_TRY(ki_limit_guess(&run->limiter, &run->settings, shard, err));
    pthread_mutex_unlock(&run->lock);
    ki_shard_state state;
    kingest_status status = ki_read_shard(&run->crew, member->thread, shard, source,
                                          run->mode >= KI_DRAFT_SAMPLE, &state, err);
    if (status == KINGEST_OK && state == KI_READ)
        status = ki_reuse_leave_shard(run, shard, err);
    pthread_mutex_lock(&run->lock);
    shard->state = status == KINGEST_OK ? state : KI_FAILED;
    if (shard->state != KI_EMPTY)
        return ki_run_tolerate(run, status, err);
    bool irregular = shard->maybe_table && run->crew.workers[member->thread].replay.size;
    return ki_skipped_add(&run->skipped, irregular ? KI_SKIPPED_IRREGULAR : KI_SKIPPED_EMPTY,
                          shard->path, err);
}

static kingest_status read_maybe_table(const ki_visit *visit, const ki_member *member,
                                       ki_source *source, kingest_error *err) {
    ki_run *run = visit->run;
    ki_shard *shard = ki_shard_new(member->path, visit->input, KI_TO_READ);
    if (!shard)
        return ki_out_of_memory(err);
    shard->maybe_table = true;
    kingest_status status = ki_recipe_of_header(&run->settings, member, &shard->header_recipe, err);
    if (status == KINGEST_OK)
        status = read_shard(run, shard, member, source, err);
    if (status == KINGEST_OK)
        return (shard->state == KI_EMPTY ? ki_choose_if_counted : ki_run_add_shard)(run, shard,
                                                                                    err);
    ki_shard_free(shard);
    return status;
}

static kingest_status read_member(void *user, const ki_member *member, ki_choice choice,
                                  ki_source *source, kingest_error *err) {
    const ki_visit *visit = user;
    ki_run *run = visit->run;
    kingest_status status =
        choice == KI_AS_STORED
            ? ki_copies_add(&run->copies, &run->inputs[visit->input], member, source, err)
            : KINGEST_OK;
    pthread_mutex_lock(&run->lock);
    ki_shard *shard = ki_run_find_shard(run, visit->input, member->path);
    status = choice == KI_AS_STORED ? ki_run_tolerate(run, status, err)
             : shard                ? read_shard(run, shard, member, source, err)
                                    : read_maybe_table(visit, member, source, err);
    pthread_mutex_unlock(&run->lock);
    if (status != KINGEST_OK)
        run->crew.failed = true;
    return status;
}

static kingest_status choose(void *user, const ki_member *member, ki_choice *choice,
                             kingest_error *err) {
    const ki_visit *visit = user;
    pthread_mutex_lock(&visit->run->lock);
    kingest_status status = ki_choose(visit, member, choice, err);
    pthread_mutex_unlock(&visit->run->lock);
    return status;
}

/* A list keeps its source's order, and a limit counts in it. */
static ki_team *team_of(ki_run *run) {
    return run->mode == KI_LIST || run->settings.options.limit ? NULL : &run->crew.team;
}

static kingest_status walk(void *visits, size_t input, size_t thread, kingest_error *err) {
    ki_visit *visit = (ki_visit *)visits + input;
    ki_run *run = visit->run;
    if (run->again && !visit->awaited.count)
        return KINGEST_OK;
    const ki_local_file *file = run->inputs[input].files;
    visit->reading_output = run->mode == KI_INGEST && file &&
                            ki_output_is(&run->output, (ki_span){file->path, file->hidden});
    ki_visitor visitor = {visit, choose, read_member, run->output.staging, team_of(run), thread};
    kingest_status status = ki_walk(&run->inputs[input], &visitor, &run->watch, err);
    if (status != KINGEST_OK)
        run->crew.failed = true;
    return status;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static kingest_status walk_all(ki_run *run, kingest_error *err) {
    ki_visit *visits = calloc(run->input_count, sizeof *visits);
    kingest_status status = visits ? KINGEST_OK : ki_out_of_memory(err);
    for (size_t i = 0; i < run->shard_count && status == KINGEST_OK; i++)
        if (run->shards[i]->state == KI_TO_READ)
            status = ki_strings_add(&visits[run->shards[i]->input].awaited, err, "%s",
                                    run->shards[i]->path);
    for (size_t i = 0; visits && i < run->input_count; i++) {
        visits[i] = (ki_visit){run, i, .awaited = visits[i].awaited};
        if (visits[i].awaited.count)
            qsort(visits[i].awaited.items, visits[i].awaited.count, sizeof(char *), by_bytes);
    }
    if (status == KINGEST_OK)
        status = ki_team_each(team_of(run), 0, run->input_count, walk, visits, err);
    for (size_t i = 0; visits && i < run->input_count; i++)
        ki_strings_free(&visits[i].awaited);
    free(visits);
    return status;
}

kingest_status ki_collect(ki_run *run, kingest_error *err) {
    KI_TRY(ki_reuse_walk(run, err));
    if (run->replayed)
        return ki_collect_again(run, err);
    if (run->mode == KI_INGEST)
        KI_TRY(ki_preview_flags(run, err));
    KI_TRY(walk_all(run, err));
    ki_run_sort_shards(run);
    if (run->mode != KI_STAGE)
        KI_TRY(ki_wanted_check(&run->wanted, err));
    KI_TRY(ki_skipped_notes(&run->skipped, &run->report->notes, err));
    return ki_reuse_note_walk(run, err);
}

kingest_status ki_collect_again(ki_run *run, kingest_error *err) {
    run->again = true;
    for (size_t i = 0; i < run->shard_count; i++)
        run->shards[i]->visited = false;
    KI_TRY(walk_all(run, err));
    for (size_t i = 0; i < run->shard_count; i++)
        if (run->shards[i]->state == KI_TO_READ && !run->shards[i]->visited)
            return ki_fail(err, KINGEST_EDATA, "%s was gone when it had to be read again",
                           run->shards[i]->path);
    return KINGEST_OK;
}
