#include "ingest/shard.h"

#include <stdlib.h>

#include "csv/sniff.h"
#include "ingest/survey.h"

void ki_row_counts_add(ki_row_counts *total, const ki_row_counts *more) {
    if (more->rejected &&
        (!total->rejected || more->first_rejected_line < total->first_rejected_line))
        total->first_rejected_line = more->first_rejected_line;
    total->kept += more->kept;
    total->filtered += more->filtered;
    total->rejected += more->rejected;
    total->bare += more->bare;
    total->repeats += more->repeats;
    total->uncompared += more->uncompared;
    total->sampled |= more->sampled;
    total->limited |= more->limited;
    total->null_like_tested |= more->null_like_tested;
}

ki_shard *ki_shard_new(const char *path, size_t input, ki_shard_state state) {
    size_t size = strlen(path) + 1;
    ki_shard *shard = calloc(1, sizeof *shard + size);
    if (shard)
        *shard = (ki_shard){memcpy(shard + 1, path, size), .input = input, .state = state};
    return shard;
}

int ki_shard_order(const ki_shard *a, const ki_shard *b) {
    return a->input != b->input ? (a->input > b->input) - (a->input < b->input)
                                : ki_natural_compare(a->path, b->path);
}

static int by_order(const void *left, const void *right) {
    return ki_shard_order(*(ki_shard *const *)left, *(ki_shard *const *)right);
}

void ki_sort_shards(ki_shard **shards, size_t count) {
    if (count)
        qsort(shards, count, sizeof(ki_shard *), by_order);
}

bool ki_shard_has_commas(const ki_shard *shard) {
    for (size_t i = 0; i < shard->column_count; i++)
        if (ki_decide(shard->evidence[i].facts, &shard->rules[i], false).decimal_comma)
            return true;
    return shard->layout.decimal_commas;
}

bool ki_shard_lost_spelling(const ki_shard *shard) {
    bool commas = ki_shard_has_commas(shard);
    for (size_t i = 0; i < shard->column_count; i++) {
        ki_reading reading = ki_decide(shard->evidence[i].facts, &shard->rules[i], commas);
        if (!ki_can_mend(shard->evidence[i].losses, &reading))
            return true;
    }
    return false;
}

void ki_shard_clear(ki_shard *shard) {
    for (size_t i = 0; shard->rules && i < shard->read_count; i++)
        free(shard->rules[i].nulls.items);
    for (size_t i = 0; shard->examples && i < shard->column_count; i++)
        ki_strings_free(&shard->examples[i]);
    void *arrays[] = {shard->columns, shard->tests,    shard->keys,
                      shard->rules,   shard->evidence, shard->examples};
    for (size_t i = 0; i < KI_COUNT(arrays); i++)
        free(arrays[i]);
    ki_layout_free(&shard->layout);
    ki_strings_free(&shard->notes);
    ki_strings_free(&shard->lacks);
    size_t start = offsetof(ki_shard, layout);
    memset((char *)shard + start, 0, offsetof(ki_shard, rows) - start);
}

void ki_shard_free(ki_shard *shard) {
    if (!shard)
        return;
    ki_shard_clear(shard);
    ki_survey_free(shard->survey);
    ki_segment_free(&shard->segment);
    free(shard->label);
    free(shard);
}
