#include "ingest/preview.h"

#include <stdlib.h>

#include "ingest/columns.h"
#include "ingest/member.h"
#include "ingest/read.h"
#include "source/select.h"

/* Past this many members, looking costs more than it is likely to save. */
#define MOST_PREVIEWED 64

typedef struct {
    ki_run *run;
    ki_shard *shards[MOST_PREVIEWED];
    size_t count;
    bool over; /* all is well, or only reading will tell */
} preview;

static kingest_status choose(void *user, const ki_member *member, ki_choice *choice,
                             kingest_error *err) {
    preview *p = user;
    const kingest_options *options = &p->run->settings.options;
    ki_member_kind kind = ki_member_kind_of(member->path);
    bool picked = !options->files.count || ki_member_matches_any(options->files, member->path);
    *choice = KI_SKIP;
    if (ki_member_matches_any(options->skip, member->path))
        return KINGEST_OK;
    if (picked && (kind == KI_TABLE || kind == KI_MAYBE_TABLE || member->named))
        *choice = KI_PEEK;
    else
        p->over = (member->archive && kind != KI_TABLE) || (picked && options->files.count);
    return p->over ? ki_fail(err, KINGEST_ECANCELLED, "enough is seen") : KINGEST_OK;
}

static kingest_status look(void *user, const ki_member *member, ki_choice choice, ki_source *source,
                           kingest_error *err) {
    (void)choice;
    preview *p = user;
    ki_shard *shard = p->shards[p->count++] = ki_shard_new(member->path, 0, KI_TO_READ);
    if (!shard)
        return ki_out_of_memory(err);
    shard->maybe_table = !member->named && ki_member_kind_of(member->path) != KI_TABLE &&
                         !p->run->settings.options.files.count;
    kingest_status status = ki_read_header(&p->run->crew, shard, source, err);
    if (status != KINGEST_OK && status != KINGEST_EDATA && status != KINGEST_EUSAGE)
        return status;
    p->over = status != KINGEST_OK || p->count == MOST_PREVIEWED ||
              ki_columns_all_found(&p->run->settings);
    return p->over ? ki_fail(err, KINGEST_ECANCELLED, "enough is seen") : KINGEST_OK;
}

kingest_status ki_preview_flags(ki_run *run, kingest_error *err) {
    preview p = {run, .over = ki_columns_all_found(&run->settings)};
    /* A stream cannot skip from one header to the next. */
    for (size_t i = 0; i < run->input_count; i++) {
        const ki_blob *blob = run->inputs[i].blob;
        p.over |= blob &&
                  !(blob->seekable && (run->input_count > 1 || ki_has_suffix(blob->name, ".zip")));
    }
    ki_visitor visitor = {&p, choose, look, .spool_folder = run->output.staging};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < run->input_count && !p.over && status == KINGEST_OK; i++)
        status = ki_walk(&run->inputs[i], &visitor, &run->watch, err);
    if (status == KINGEST_OK && !p.over && p.count)
        status = ki_columns_check_flags(&run->settings, p.shards, p.count, err);
    for (size_t i = 0; i < p.count; i++)
        ki_shard_free(p.shards[i]);
    KI_TRY(p.over ? KINGEST_OK : status);
    /* Only members that end up in tables count. */
    for (size_t flag = 0; flag < KI_COLUMN_FLAG_COUNT; flag++)
        KI_EACH_SCOPED (scoped, run->settings.lists[flag])
            scoped->used = false;
    return KINGEST_OK;
}
