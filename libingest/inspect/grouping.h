/* Numbers the groups of rows that agree in some columns. Each key column numbers its own values,
 * and each after the first numbers its pairs with the group so far. Some numbers may have no row.
 */
#pragma once

#include "base/set.h"
#include "inspect/stored.h"
#include "inspect/team.h"

typedef struct {
    size_t column;
    const ki_field *field;
    ki_set values; /* in bytes that sort as they do; a value's number is 1 more, and a null's 0 */
    ki_set pairs;
} ki_group_key;

/* Zero holds nothing. */
typedef struct {
    ki_group_key *keys;
    size_t key_count;
    ki_buffer item_numbers;
} ki_grouping;

/* Call ki_grouping_free() whatever the result. */
kingest_status ki_grouping_init(ki_grouping *grouping, const ki_stored_table *table,
                                kingest_strings by, kingest_error *err);
/* Gives each of the rows its group's number. For one thread at a time. */
kingest_status ki_grouping_number(ki_grouping *grouping, ki_hand *hand, const ki_row_group *rows,
                                  uint32_t *numbers);
size_t ki_grouping_count(const ki_grouping *grouping);
/* The numbers in the order of their keys, nulls last: an array to free, or NULL without memory. */
uint32_t *ki_grouping_order(const ki_grouping *grouping);

typedef union {
    ki_value value;
    ki_span text;
} ki_key_value;

/* False for a null. */
bool ki_grouping_value(const ki_grouping *grouping, uint32_t group, size_t key, ki_key_value *out);
void ki_grouping_free(ki_grouping *grouping);
