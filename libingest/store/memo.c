#include "store/memo.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/pack.h"

typedef struct {
    uint64_t topic;
    ki_digest key;
} heading;

static ki_packed earlier_entries(const ki_memo *memo) {
    return ki_unpack_sealed((ki_span){memo->earlier.data, memo->earlier.size});
}

static bool next_entry(ki_packed *in, heading *head, ki_span *body) {
    KI_UNPACK_VALUE(in, *head);
    *body = ki_unpack_span(in);
    return !in->failed;
}

static ki_span topic_of(const heading *head) {
    return (ki_span){(const char *)&head->topic, sizeof head->topic};
}

kingest_status ki_memo_load(ki_memo *memo, const ki_output *output, kingest_error *err) {
    if (!(memo->path = ki_format("%s/memo", output->state)))
        return ki_out_of_memory(err);
    if (access(memo->path, F_OK) == 0)
        KI_TRY(ki_read_file(memo->path, SIZE_MAX, &memo->earlier, err));
    heading head;
    ki_span body;
    for (ki_packed in = earlier_entries(memo); next_entry(&in, &head, &body);) {
        size_t index = ki_set_add(&memo->keys, ki_digest_span(&head.key));
        if (index == KI_NOT_IN_SET)
            return ki_out_of_memory(err);
        if (index * sizeof body == memo->bodies.size)
            KI_PACK(&memo->bodies, body);
    }
    return ki_buffer_check(&memo->bodies, err);
}

ki_span ki_memo_find(const ki_memo *memo, ki_digest key) {
    size_t index = ki_set_find(&memo->keys, ki_digest_span(&key));
    return index == KI_NOT_IN_SET ? (ki_span){0} : ((const ki_span *)memo->bodies.data)[index];
}

kingest_status ki_memo_add(ki_memo *memo, const char *topic, ki_digest key, ki_span body,
                           kingest_error *err) {
    heading head = {ki_fingerprint(topic), key};
    KI_PACK(&memo->fresh, head);
    ki_pack_span(&memo->fresh, body);
    return ki_set_add(&memo->fresh_topics, topic_of(&head)) == KI_NOT_IN_SET
               ? ki_out_of_memory(err)
               : ki_buffer_check(&memo->fresh, err);
}

kingest_status ki_memo_save(ki_memo *memo, const ki_output *output, kingest_error *err) {
    ki_buffer *all = &memo->fresh;
    if (!all->size)
        return KINGEST_OK;
    heading head;
    ki_span body;
    for (ki_packed in = earlier_entries(memo); next_entry(&in, &head, &body);) {
        if (ki_set_find(&memo->fresh_topics, topic_of(&head)) == KI_NOT_IN_SET) {
            KI_PACK(all, head);
            ki_pack_span(all, body);
        }
    }
    ki_pack_seal(all, 0);
    KI_TRY(ki_buffer_check(all, err));
    /* The seal shows a torn file, so this needs no sync. */
    char *staged = ki_format("%s/memo", output->staging);
    kingest_status status =
        staged ? ki_write_file(staged, all->data, all->size, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK && rename(staged, memo->path) != 0)
        status = ki_fail_disk(err, "write", memo->path);
    free(staged);
    return status;
}

void ki_memo_free(ki_memo *memo) {
    free(memo->path);
    ki_buffer_free(&memo->earlier);
    ki_set_free(&memo->keys);
    ki_buffer_free(&memo->bodies);
    ki_buffer_free(&memo->fresh);
    ki_set_free(&memo->fresh_topics);
}
