#include "ingest/read.h"

#include <stdlib.h>

#include "ingest/columns.h"
#include "ingest/pipeline.h"
#include "source/transcode.h"

static kingest_status make_columns(ki_crew *crew, ki_shard *shard, kingest_error *err) {
    KI_TRY(ki_columns_choose(crew->settings, shard, err));
    if (shard->alone)
        KI_TRY(ki_columns_check_flags(crew->settings, &shard, 1, err));
    size_t count = shard->column_count;
    shard->evidence = calloc(count, sizeof *shard->evidence);
    shard->examples = crew->staging ? NULL : calloc(count, sizeof *shard->examples);
    if (!shard->evidence || (!crew->staging && !shard->examples))
        return ki_out_of_memory(err);
    for (size_t i = 0; i < count; i++)
        shard->evidence[i].facts = ki_first_facts(&shard->rules[i]);
    shard->among_commas = shard->layout.decimal_commas;
    return KINGEST_OK;
}

static kingest_status sniff(ki_crew *crew, ki_replay *replay, ki_shard *shard, kingest_error *err) {
    ki_sniff_hints hints = crew->settings->hints;
    ki_shard_clear(shard);
    if (shard->quotes_are_text) {
        hints.dialect =
            (ki_dialect){.delimiter = "\t", .delimiter_size = 1, .escape = hints.dialect.escape};
        hints.quote_given = true;
        KI_TRY(ki_strings_add(&shard->notes, err, KI_QUOTES_ARE_TEXT_NOTE));
    }
    kingest_status status =
        ki_sniff(replay, shard->path, &hints, &shard->layout, &shard->notes, err);
    bool table = shard->maybe_table ? shard->layout.regular : shard->layout.names.count > 0;
    /* A file that may be anything is not at fault for being no table. Its encoding is another
     * matter if the text is laid out as one. */
    if (status == KINGEST_EDATA && shard->maybe_table && !table && !replay->failed)
        status = KINGEST_OK;
    KI_TRY(status);
    return table ? make_columns(crew, shard, err) : KINGEST_OK;
}

static void forget_counts(ki_crew *crew, ki_shard *shard) {
    ki_watch_advance(crew->watch, 0, -(int64_t)shard->rows.kept);
    shard->rows = (ki_row_counts){0};
    for (ki_evidence *e = shard->evidence; e < shard->evidence + shard->column_count; e++)
        e->losses = e->nulls = e->null_like = e->padded = 0; /* what is known of odd cells stands */
}

/* While the start of the member is still in memory, going back costs no second download. */
static kingest_status run_passes(ki_crew *crew, size_t thread, ki_shard *shard, bool sample,
                                 ki_shard_state *state, kingest_error *err) {
    ki_replay *replay = &crew->workers[thread].replay;
    for (;;) {
        if (!shard->evidence)
            KI_TRY(sniff(crew, replay, shard, err));
        *state = shard->evidence ? KI_READ : KI_EMPTY;
        if (*state == KI_EMPTY)
            return KINGEST_OK;
        ki_pass_end end;
        forget_counts(crew, shard);
        KI_TRY(ki_pipeline_run(crew, thread, shard, sample, &end, err));
        shard->rows.sampled = end == KI_PASS_SAMPLED;
        if (end == KI_PASS_QUOTES_ARE_TEXT) {
            shard->quotes_are_text = true;
            ki_shard_clear(shard);
            *state = KI_TO_READ;
            if (replay->overrun)
                return KINGEST_OK;
        } else if (replay->overrun || !crew->staging ||
                   (end != KI_PASS_CUT_SHORT && !ki_shard_lost_spelling(shard))) {
            return KINGEST_OK;
        } else {
            shard->among_commas |= ki_shard_has_commas(shard);
        }
    }
}

/* Damage to an archive shows as nonsense before its checksum does, and is the better thing to tell.
 */
static void blame_the_archive(ki_worker *worker, ki_source *source, kingest_error *err) {
    enum { PATIENCE = 64 };
    ki_buffer *bytes = &worker->bytes;
    bytes->size = 0;
    kingest_error cause;
    size_t got = KI_MIB;
    for (int i = 0; i < PATIENCE && got == KI_MIB && ki_buffer_reserve(bytes, KI_MIB); i++) {
        kingest_status status = ki_source_fill(source, bytes->data, KI_MIB, &got, &cause);
        if (status == KINGEST_EDATA)
            *err = cause;
        if (status != KINGEST_OK)
            break;
    }
}

/* Free *transcoder whatever the result. */
static kingest_status start_replay(const ki_crew *crew, ki_replay *replay, const ki_shard *shard,
                                   ki_source *source, ki_source **transcoder, kingest_error *err) {
    const char *encoding = ki_settings_encoding(crew->settings, shard->path);
    *transcoder = NULL;
    if (encoding)
        KI_TRY(ki_transcode_open(source, encoding, shard->path, transcoder, err));
    return ki_replay_start(replay, *transcoder ? *transcoder : source, KI_LONGEST_HEAD, err);
}

kingest_status ki_read_shard(ki_crew *crew, size_t thread, ki_shard *shard, ki_source *source,
                             bool sample, ki_shard_state *state, kingest_error *err) {
    ki_worker *worker = &crew->workers[thread];
    ki_source *transcoder;
    kingest_status status = start_replay(crew, &worker->replay, shard, source, &transcoder, err);
    if (status == KINGEST_OK)
        status = run_passes(crew, thread, shard, sample, state, err);
    if (status == KINGEST_EDATA && !sample && !worker->replay.failed)
        blame_the_archive(worker, source, err);
    ki_source_free(transcoder);
    return status;
}

kingest_status ki_read_header(ki_crew *crew, ki_shard *shard, ki_source *source,
                              kingest_error *err) {
    ki_replay *replay = &crew->workers->replay;
    ki_source *transcoder;
    kingest_status status = start_replay(crew, replay, shard, source, &transcoder, err);
    if (status == KINGEST_OK)
        status = sniff(crew, replay, shard, err);
    ki_source_free(transcoder);
    return status;
}
