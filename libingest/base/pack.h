/* Records that kingest writes for its own later runs. Structs go as they are, so a record must be
 * keyed by kingest's version. */
#pragma once

#include "base/md5.h"
#include "base/text.h"

#define KI_PACK(out, value) ki_buffer_append(out, &(value), sizeof(value))
#define KI_UNPACK_VALUE(in, value) ki_unpack(in, &(value), sizeof(value))

static inline ki_span ki_digest_span(const ki_digest *digest) {
    return (ki_span){(const char *)digest->bytes, sizeof digest->bytes};
}

/* With its size before it. NULL text differs from all other. */
void ki_pack_span(ki_buffer *out, ki_span bytes);
void ki_pack_text(ki_buffer *out, const char *text);
void ki_pack_strings(ki_buffer *out, kingest_strings list);

/* Reading past the end sets `failed` and gives zeros. */
typedef struct {
    ki_span rest;
    bool failed;
} ki_packed;

void ki_unpack(ki_packed *in, void *value, size_t size);
ki_span ki_unpack_span(ki_packed *in);
/* Fails only when memory runs out. */
kingest_status ki_unpack_strings(ki_packed *in, kingest_strings *out, kingest_error *err);

/* Appends a CRC of the buffer from `start`, and takes it off again: empty if it does not match. */
void ki_pack_seal(ki_buffer *out, size_t start);
ki_packed ki_unpack_sealed(ki_span bytes);
