#include "ingest/shard.h"

#include <stdlib.h>

#include "csv/sniff.h"

void ki_row_counts_add(ki_row_counts *total, const ki_row_counts *more) {
    if (more->rejected &&
        (!total->rejected || more->first_rejected_line < total->first_rejected_line))
        total->first_rejected_line = more->first_rejected_line;
    total->kept += more->kept;
    total->filtered += more->filtered;
    total->rejected += more->rejected;
    total->bare += more->bare;
    total->sampled |= more->sampled;
}

bool ki_shard_has_commas(const ki_shard *shard) {
    for (size_t i = 0; i < shard->layout.names.count; i++)
        if (ki_decide(shard->evidence[i].facts, &shard->rules[i], false).decimal_comma)
            return true;
    return shard->layout.decimal_commas;
}

bool ki_shard_lost_spelling(const ki_shard *shard) {
    bool commas = ki_shard_has_commas(shard);
    for (size_t i = 0; i < shard->layout.names.count; i++) {
        ki_reading reading = ki_decide(shard->evidence[i].facts, &shard->rules[i], commas);
        if (!ki_can_mend(shard->evidence[i].losses, &reading))
            return true;
    }
    return false;
}

void ki_shard_clear(ki_shard *shard) {
    for (size_t i = 0; i < shard->layout.names.count; i++) {
        if (shard->rules)
            free(shard->rules[i].nulls.items);
        if (shard->examples)
            ki_strings_free(&shard->examples[i]);
    }
    free(shard->rules);
    free(shard->evidence);
    free(shard->examples);
    shard->rules = NULL;
    shard->evidence = NULL;
    shard->examples = NULL;
    ki_layout_free(&shard->layout);
    ki_strings_free(&shard->notes);
}

void ki_shard_free(ki_shard *shard) {
    if (!shard)
        return;
    ki_shard_clear(shard);
    ki_segment_free(&shard->segment);
    free(shard->path);
    free(shard);
}
