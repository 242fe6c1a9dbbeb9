/* Numbers the groups of rows that agree in some columns. Each key column numbers its own values,
 * and each after the first numbers its pairs with the group so far. Some numbers may have no row.
 */
#pragma once

#include "base/set.h"
#include "inspect/inspector.h"
#include "inspect/stored.h"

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

#define KI_KEYS_AT_ONCE 128

/* One key of up to that many groups. A null is not `known`. */
typedef struct {
    bool known[KI_KEYS_AT_ONCE];
    union {
        ki_value values[KI_KEYS_AT_ONCE];
        ki_span texts[KI_KEYS_AT_ONCE];
    };
} ki_key_values;

/* Fills in one ki_key_values for each key. Many groups are fetched from memory side by side. */
void ki_grouping_values(const ki_grouping *grouping, const uint32_t *groups, size_t count,
                        ki_key_values *out);
void ki_grouping_free(ki_grouping *grouping);
