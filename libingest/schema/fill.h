/* --fill: a value in place of a column's nulls. */
#pragma once

#include "schema/convert.h"

/* Whether the rules' fill is a value of the reading's type, and which. Text takes any. */
bool ki_fill_fits(const ki_rules *rules, const ki_reading *reading, ki_value *value);

/* The facts that a column with nulls gains from its fill: it may widen, or get its first type. */
ki_facts ki_fill_facts(const ki_rules *rules, ki_facts facts, bool among_commas);

/* Fills the vector, which has the reading's type, if the fill fits. Adds to the evidence's facts
 * and losses. */
kingest_status ki_fill(ki_converter *converter, const ki_rules *rules, const ki_reading *reading,
                       ki_vector *vector, ki_evidence *evidence, ki_arena *arena,
                       kingest_error *err);
