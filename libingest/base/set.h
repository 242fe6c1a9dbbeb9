/* Distinct runs of bytes, numbered from 0 in the order that they came. A key is not empty, and at
 * least 8 bytes can be read from its start. */
#pragma once

#include "base/text.h"

#define KI_NOT_IN_SET SIZE_MAX

/* Zero is empty. It holds under 2^31 keys. */
typedef struct {
    ki_buffer bytes;
    ki_buffer ends; /* size_t, of each key in `bytes` */
    struct ki_set_slot *slots;
    size_t mask;
    size_t count;
} ki_set;

/* The key's number, or KI_NOT_IN_SET when memory runs out. */
size_t ki_set_add(ki_set *set, ki_span key);
/* The same for many keys, and faster in a large set. False when memory runs out. */
bool ki_set_add_many(ki_set *set, const ki_span *keys, size_t count, uint32_t *numbers);
size_t ki_set_find(const ki_set *set, ki_span key);
/* Lasts until the next key is added. */
ki_span ki_set_key(const ki_set *set, size_t number);
size_t ki_set_memory(const ki_set *set);
void ki_set_free(ki_set *set);
