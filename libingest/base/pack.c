#include "base/pack.h"

#include "base/crc.h"

void ki_pack_span(ki_buffer *out, ki_span bytes) {
    KI_PACK(out, bytes.size);
    ki_buffer_append(out, bytes.data, bytes.size);
}

void ki_pack_text(ki_buffer *out, const char *text) {
    ki_pack_span(out, (ki_span){text ? text : "", text ? strlen(text) + 1 : 0});
}

void ki_pack_strings(ki_buffer *out, kingest_strings list) {
    KI_PACK(out, list.count);
    for (size_t i = 0; i < list.count; i++)
        ki_pack_text(out, list.items[i]);
}

static ki_span take(ki_packed *in, size_t size) {
    in->failed |= size > in->rest.size;
    if (in->failed || !size)
        return (ki_span){"", 0};
    in->rest = (ki_span){in->rest.data + size, in->rest.size - size};
    return (ki_span){in->rest.data - size, size};
}

void ki_unpack(ki_packed *in, void *value, size_t size) {
    ki_span bytes = take(in, size);
    memcpy(memset(value, 0, size), bytes.data, bytes.size);
}

ki_span ki_unpack_span(ki_packed *in) {
    size_t size;
    KI_UNPACK_VALUE(in, size);
    return take(in, size);
}

kingest_status ki_unpack_strings(ki_packed *in, kingest_strings *out, kingest_error *err) {
    size_t count;
    KI_UNPACK_VALUE(in, count);
    for (; count && !in->failed; count--) {
        ki_span text = ki_unpack_span(in);
        KI_TRY(ki_strings_add(out, err, "%.*s", (int)text.size, text.data));
    }
    return KINGEST_OK;
}

void ki_pack_seal(ki_buffer *out, size_t start) {
    if (!out->failed)
        ki_buffer_add32(out, ki_crc32(1, out->data + start, out->size - start));
}

ki_packed ki_unpack_sealed(ki_span bytes) {
    ki_packed in = {.rest = bytes};
    ki_span body = take(&in, bytes.size - sizeof(uint32_t));
    uint32_t crc;
    KI_UNPACK_VALUE(&in, crc);
    return (ki_packed){body, in.failed || crc != ki_crc32(1, body.data, body.size)};
}
