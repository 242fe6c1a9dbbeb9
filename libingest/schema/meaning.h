/* What a cell means on its own, with no column to settle a doubt. */
#pragma once

#include "column/print.h"
#include "schema/facts.h"

/* A whole number is KI_INT64 however it is spelled, and a date is a KI_TIMESTAMP. */
typedef struct {
    ki_type type;
    ki_value value;
} ki_meaning;

typedef struct {
    size_t count; /* 0 for text, and 2 for 03/04/2020 or 1,250 */
    ki_meaning items[2];
    ki_doubt doubt; /* between two */
} ki_meanings;

/* `cell` is not null, and KI_SLACK bytes after its start can be read. */
ki_meanings ki_cell_meanings(ki_span cell, const ki_rules *rules, bool among_commas);

/* Bytes that are equal exactly where the meanings are: an integer's digits, or what no text has. */
ki_span ki_meaning_key(ki_meaning meaning, char room[KI_LONGEST_VALUE]);
/* Equal for cells that any table would store as the same value. */
uint64_t ki_cell_hash(ki_span cell, const ki_rules *rules, bool among_commas);

/* How to read a value that the user typed for a column with these rules. */
ki_rules ki_rules_for_typed(const char *text, const ki_rules *column);
