/* What sniff.c, which picks the dialect, hands to layout.c, which finds the table under it. */
#pragma once

#include "csv/outline.h"
#include "csv/sniff.h"

typedef struct {
    const char *path;
    const ki_sniff_hints *hints;
    kingest_strings *notes;
    ki_span head;
    ki_span text;  /* after the byte-order mark and the skipped lines */
    size_t offset; /* of `text` in the file */
    bool whole;
    char newline;
    ki_rules rules;
    ki_sample sample;
    ki_outline outline;
} ki_sniffer;

/* Whether the text could have decimal commas that the user has not declared. */
static inline bool ki_sniffer_may_see_commas(const ki_sniffer *s) {
    return s->rules.semicolons && !s->rules.decimal && memchr(s->text.data, ',', s->text.size);
}

/* The separator that the file's extension suggests. */
static inline const char *ki_separator_by_name(const char *path) {
    const char *name = ki_base_name(path);
    return strcasestr(name, ".tsv") ? "\t" : strcasestr(name, ".psv") ? "|" : ",";
}

kingest_status ki_sniffer_lay_out(ki_sniffer *s, ki_layout *out, kingest_error *err);
