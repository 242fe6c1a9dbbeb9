/* Lists of a column's values, each with a number: a count, a ticket or a row. */
#pragma once

#include "column/type.h"

/* Text is shown up to this many bytes. */
#define KI_LONGEST_LABEL 64

/* The start of a text, with one byte more to tell that it goes on. */
typedef struct {
    uint8_t size;
    char data[KI_LONGEST_LABEL + 1];
} ki_label;

static inline ki_span ki_label_text(const ki_label *label) {
    return (ki_span){label->data, label->size};
}

void ki_label_set(ki_label *label, ki_span text);
/* Orders texts by their bytes, as far as a label holds them. */
int ki_label_compare(ki_span text, const ki_label *label);

typedef struct {
    ki_value key; /* of text, its hash */
    uint64_t number;
} ki_entry;

/* Zero is empty. Like a buffer, it remembers a failed allocation. */
typedef struct {
    ki_buffer entries;
    ki_buffer labels; /* of text alone, one for each entry */
    ki_buffer slots;  /* of a tally alone: its hash table */
} ki_entries;

static inline size_t ki_entry_count(const ki_entries *list) {
    return list->entries.data ? list->entries.size / sizeof(ki_entry) : 0;
}

static inline ki_entry *ki_entry_at(const ki_entries *list, size_t index) {
    return (ki_entry *)list->entries.data + index;
}

/* Empty unless the list is of text. */
static inline ki_span ki_entry_text(const ki_entries *list, size_t index) {
    return list->labels.size > index * sizeof(ki_label)
               ? ki_label_text((const ki_label *)list->labels.data + index)
               : (ki_span){0};
}

/* Makes room for that many in all, which it has not passed. */
void ki_entries_reserve(ki_entries *list, size_t count, bool of_text);
/* `text` is empty unless the list is of text. */
void ki_entries_add(ki_entries *list, ki_entry entry, ki_span text);
void ki_entries_keep_below(ki_entries *list, uint64_t number);
/* Adds the entry's number to that of its key. False if the key is new and there are `most` already,
 * which is under 65,536. */
bool ki_entries_tally(ki_entries *list, ki_entry entry, ki_span text, size_t most);
/* Different integers must stay different. */
void ki_entries_to_real(ki_entries *list);
bool ki_entries_failed(const ki_entries *list);
void ki_entries_free(ki_entries *list);
