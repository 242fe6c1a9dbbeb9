#include "inspect/grouping.h"

#include <stdlib.h>

#include "base/arena.h"
#include "inspect/sort.h"

#define SIGN ((uint64_t)1 << 63)

kingest_status ki_grouping_init(ki_grouping *grouping, const ki_stored_table *table,
                                kingest_strings by, kingest_error *err) {
    size_t *columns = NULL, count = 0;
    kingest_status status = ki_stored_pick(table, "--by", by, &columns, &count, err);
    if (status == KINGEST_OK && !(grouping->keys = calloc(count + 1, sizeof *grouping->keys)))
        status = ki_out_of_memory(err);
    for (size_t i = 0; i < count && status == KINGEST_OK; i++)
        grouping->keys[grouping->key_count++] =
            (ki_group_key){columns[i], .field = &table->columns[columns[i]]};
    free(columns);
    return status;
}

/* Adding 0.0 makes one key of both zeros. */
static uint64_t sortable(ki_type type, ki_value value) {
    if (ki_type_is_float(type)) {
        value.real += 0.0;
        value.bits ^= value.integer < 0 ? ~SIGN : 0;
    }
    return __builtin_bswap64(value.bits ^ SIGN);
}

static ki_value value_of(ki_type type, uint64_t stored) {
    ki_value value = {.bits = __builtin_bswap64(stored) ^ SIGN};
    value.bits ^= ki_type_is_float(type) && value.integer < 0 ? ~SIGN : 0;
    return value;
}

/* The functions that number keys return false when memory runs out. */

static bool number_words(ki_set *set, const uint64_t *words, size_t count, uint32_t *out) {
    ki_span keys[KI_SLICE_ROWS];
    for (size_t i = 0; i < count; i++)
        keys[i] = (ki_span){(const char *)&words[i], sizeof *words};
    return ki_set_add_many(set, keys, count, out);
}

static bool number_items(ki_group_key *key, ki_items items, size_t count, uint32_t *out) {
    ki_type type = key->field->type;
    if (ki_type_is_text(type))
        return ki_set_add_many(&key->values, items.texts, count, out);
    for (size_t at = 0; at < count; at += KI_SLICE_ROWS) {
        uint64_t words[KI_SLICE_ROWS];
        size_t taken = KI_MIN(KI_SLICE_ROWS, count - at);
        for (size_t i = 0; i < taken; i++)
            words[i] = sortable(type, items.values[at + i]);
        if (!number_words(&key->values, words, taken, out + at))
            return false;
    }
    return true;
}

/* `item_numbers` are those of the dictionary's entries, or else room for the slice's. */
static bool number_slice(ki_group_key *key, bool first, const ki_slice *slice,
                         uint32_t *item_numbers, uint32_t *groups) {
    uint32_t room[KI_SLICE_ROWS], *values = first ? groups : room;
    if (!slice->indices && !number_items(key, slice->items, slice->count, item_numbers))
        return false;
    memset(values, 0, slice->rows * sizeof *values);
    for (size_t i = 0; i < slice->count; i++)
        values[ki_slice_place(slice, i)] = 1 + item_numbers[ki_slice_item(slice, i)];
    if (first)
        return true;
    uint64_t pairs[KI_SLICE_ROWS];
    for (size_t row = 0; row < slice->rows; row++)
        pairs[row] = (uint64_t)groups[row] << 32 | values[row];
    return number_words(&key->pairs, pairs, slice->rows, groups);
}

static kingest_status number_by(ki_grouping *grouping, ki_group_key *key, ki_hand *hand,
                                const ki_row_group *rows, uint32_t *groups) {
    const ki_chunk_cursor *cursor = &hand->reader.cursor;
    KI_TRY(ki_column_start(&hand->reader, &hand->unpacker, rows, key->column, &hand->err));
    uint32_t *item_numbers = (uint32_t *)ki_buffer_reserve(
        &grouping->item_numbers, KI_MAX(cursor->entry_count, KI_SLICE_ROWS) * sizeof(uint32_t));
    if (!item_numbers || !number_items(key, cursor->entries, cursor->entry_count, item_numbers))
        return ki_out_of_memory(&hand->err);
    ki_slice slice;
    for (size_t done = 0; done < rows->rows; done += slice.rows) {
        KI_TRY(ki_column_read(&hand->reader, KI_SLICE_ROWS, &slice, &hand->err));
        if (!number_slice(key, key == grouping->keys, &slice, item_numbers, groups + done))
            return ki_out_of_memory(&hand->err);
    }
    return KINGEST_OK;
}

kingest_status ki_grouping_number(ki_grouping *grouping, ki_hand *hand, const ki_row_group *rows,
                                  uint32_t *numbers) {
    if (!grouping->key_count)
        memset(numbers, 0, rows->rows * sizeof *numbers);
    for (size_t i = 0; i < grouping->key_count; i++)
        KI_TRY(number_by(grouping, &grouping->keys[i], hand, rows, numbers));
    return KINGEST_OK;
}

size_t ki_grouping_count(const ki_grouping *grouping) {
    return grouping->key_count > 1 ? grouping->keys[grouping->key_count - 1].pairs.count
                                   : grouping->keys->values.count + 1;
}

/* For a set of words alone, which lie one after the other. */
static uint64_t word_of(const ki_set *set, size_t number) {
    return ki_load64(set->bytes.data + number * sizeof(uint64_t));
}

/* Both leave `entries` in order, and give each number its rank. */

static void rank_values(const ki_set *values, ki_sort_entry *entries, uint32_t *ranks) {
    ki_sort_set(values, entries);
    ranks[0] = (uint32_t)values->count;
    for (size_t i = 0; i < values->count; i++)
        ranks[++entries[i].number] = (uint32_t)i;
    entries[values->count].number = 0;
}

/* `ranks` holds those of the groups so far to begin with. */
static void rank_pairs(const ki_set *pairs, const uint32_t *value_ranks, ki_sort_entry *entries,
                       uint32_t *ranks) {
    for (uint32_t i = 0; i < pairs->count; i++) {
        uint64_t pair = word_of(pairs, i);
        entries[i] =
            (ki_sort_entry){(uint64_t)ranks[pair >> 32] << 32 | value_ranks[(uint32_t)pair], i};
    }
    ki_sort_entries(entries, pairs->count);
    for (uint32_t i = 0; i < pairs->count; i++)
        ranks[entries[i].number] = i;
}

uint32_t *ki_grouping_order(const ki_grouping *grouping) {
    const ki_group_key *keys = grouping->keys;
    size_t most = 1;
    for (size_t k = 0; k < grouping->key_count; k++)
        most = KI_MAX(most, KI_MAX(keys[k].values.count + 1, keys[k].pairs.count));
    ki_sort_entry *entries = ki_alloc_huge(2 * most * sizeof *entries);
    uint32_t *ranks = ki_alloc_huge(2 * most * sizeof *ranks);
    if (!entries || !ranks) {
        free(entries);
        free(ranks);
        return NULL;
    }
    rank_values(&keys->values, entries, ranks);
    for (size_t k = 1; k < grouping->key_count; k++) {
        rank_values(&keys[k].values, entries, ranks + most);
        rank_pairs(&keys[k].pairs, ranks + most, entries, ranks);
    }
    uint32_t *order = ranks;
    for (size_t i = 0, count = ki_grouping_count(grouping); i < count; i++)
        order[i] = entries[i].number;
    free(entries);
    return order;
}

static void look_up(const ki_group_key *key, const uint32_t *numbers, size_t count,
                    ki_key_values *out) {
    ki_type type = key->field->type;
    for (size_t i = 0; i < count; i++) {
        out->known[i] = numbers[i] != 0;
        if (numbers[i] && ki_type_is_text(type))
            __builtin_prefetch((out->texts[i] = ki_set_key(&key->values, numbers[i] - 1)).data);
        else if (numbers[i])
            out->values[i] = value_of(type, word_of(&key->values, numbers[i] - 1));
    }
}

void ki_grouping_values(const ki_grouping *grouping, const uint32_t *groups, size_t count,
                        ki_key_values *out) {
    uint32_t so_far[KI_KEYS_AT_ONCE], numbers[KI_KEYS_AT_ONCE];
    memcpy(so_far, groups, count * sizeof *groups);
    for (size_t k = grouping->key_count; k--;) {
        for (size_t i = 0; i < count && k; i++) {
            uint64_t pair = word_of(&grouping->keys[k].pairs, so_far[i]);
            so_far[i] = (uint32_t)(pair >> 32);
            numbers[i] = (uint32_t)pair;
        }
        look_up(&grouping->keys[k], k ? numbers : so_far, count, &out[k]);
    }
}

void ki_grouping_free(ki_grouping *grouping) {
    for (size_t i = 0; i < grouping->key_count; i++) {
        ki_set_free(&grouping->keys[i].values);
        ki_set_free(&grouping->keys[i].pairs);
    }
    free(grouping->keys);
    ki_buffer_free(&grouping->item_numbers);
}
