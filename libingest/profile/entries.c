#include "profile/entries.h"

#include "base/hash.h"

void ki_label_set(ki_label *label, ki_span text) {
    *label = (ki_label){.size = (uint8_t)KI_MIN(text.size, sizeof label->data)};
    memcpy(label->data, text.data, label->size);
}

int ki_label_compare(ki_span text, const ki_label *label) {
    size_t size = KI_MIN(text.size, sizeof label->data);
    int order = memcmp(text.data, label->data, KI_MIN(size, label->size));
    return order ? order : (int)size - label->size;
}

void ki_entries_reserve(ki_entries *list, size_t count, bool of_text) {
    size_t more = count - ki_entry_count(list);
    if (ki_buffer_reserve(&list->entries, more * sizeof(ki_entry)) && of_text)
        (void)ki_buffer_reserve(&list->labels, more * sizeof(ki_label)); /* it remembers */
}

void ki_entries_add(ki_entries *list, ki_entry entry, ki_span text) {
    ki_buffer *entries = &list->entries;
    if (entries->size + sizeof entry > entries->capacity &&
        !ki_buffer_reserve(entries, sizeof entry))
        return;
    if (text.size) {
        ki_label *label = (ki_label *)ki_buffer_reserve(&list->labels, sizeof *label);
        if (!label)
            return;
        ki_label_set(label, text);
        list->labels.size += sizeof *label;
    }
    *ki_entry_at(list, ki_entry_count(list)) = entry;
    entries->size += sizeof entry;
}

void ki_entries_keep_below(ki_entries *list, uint64_t number) {
    ki_entry *entries = (ki_entry *)list->entries.data;
    ki_label *labels = (ki_label *)list->labels.data;
    size_t kept = 0;
    for (size_t i = 0, count = ki_entry_count(list); i < count; i++) {
        if (labels)
            labels[kept] = labels[i];
        entries[kept] = entries[i];
        kept += entries[i].number < number;
    }
    list->entries.size = kept * sizeof *entries;
    list->labels.size = labels ? kept * sizeof *labels : 0;
}

/* A slot holds an entry's index + 1. */
KI_INLINE uint16_t *slot_of(const ki_entries *list, ki_value key) {
    uint16_t *slots = (uint16_t *)list->slots.data;
    size_t mask = list->slots.size / sizeof *slots - 1;
    size_t at = (ki_hash_pair(key.bits, 0) >> 16) & mask;
    while (slots[at] && ki_entry_at(list, slots[at] - 1)->key.bits != key.bits)
        at = (at + 1) & mask;
    return &slots[at];
}

static bool make_slots(ki_entries *list) {
    size_t count = ki_entry_count(list);
    size_t size = sizeof(uint16_t) << KI_MAX(6, ki_bit_width(count) + 1);
    list->slots.size = 0;
    if (!ki_buffer_reserve(&list->slots, size))
        return false;
    memset(list->slots.data, 0, list->slots.size = size);
    for (size_t i = 0; i < count; i++)
        *slot_of(list, ki_entry_at(list, i)->key) = (uint16_t)(i + 1);
    return true;
}

bool ki_entries_tally(ki_entries *list, ki_entry entry, ki_span text, size_t most) {
    size_t count = ki_entry_count(list);
    if (list->slots.size <= 2 * count * sizeof(uint16_t) && !make_slots(list))
        return true;
    uint16_t *slot = slot_of(list, entry.key);
    if (*slot) {
        ki_entry_at(list, *slot - 1)->number += entry.number;
        return true;
    }
    if (count >= most)
        return false;
    ki_entries_add(list, entry, text);
    *slot = ki_entry_count(list) > count ? (uint16_t)(count + 1) : 0;
    return true;
}

void ki_entries_to_real(ki_entries *list) {
    for (size_t i = 0; i < ki_entry_count(list); i++)
        ki_entry_at(list, i)->key.real = (double)ki_entry_at(list, i)->key.integer;
    list->slots.size = 0;
}

bool ki_entries_failed(const ki_entries *list) {
    return list->entries.failed || list->labels.failed || list->slots.failed;
}

void ki_entries_free(ki_entries *list) {
    ki_buffer_free(&list->entries);
    ki_buffer_free(&list->labels);
    ki_buffer_free(&list->slots);
}
