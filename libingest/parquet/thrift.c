#include "parquet/thrift.h"

enum { STOP = 0, TRUE = 1, FALSE = 2, I8 = 3, I64 = 6, LIST = 9 };

/* A field's header unless it is a list's element, and then a varint if there is one. */
static void put(ki_thrift *t, int field, int type, const uint64_t *varint) {
    uint8_t *start = (uint8_t *)ki_buffer_reserve(t->out, 16), *to = start;
    if (!start)
        return;
    if (field) {
        *to++ = (uint8_t)((field - t->last_field[t->depth]) << 4 | type);
        t->last_field[t->depth] = field;
    }
    if (varint)
        to = ki_put_varint(to, *varint);
    t->out->size += (size_t)(to - start);
}

void ki_thrift_bool(ki_thrift *t, int field, bool value) {
    put(t, field, value ? TRUE : FALSE, NULL);
}

void ki_thrift_i8(ki_thrift *t, int field, int value) {
    put(t, field, I8, NULL);
    ki_buffer_byte(t->out, value);
}

void ki_thrift_i32(ki_thrift *t, int field, int64_t value) {
    put(t, field, KI_THRIFT_I32, &(uint64_t){ki_zigzag(value)});
}

void ki_thrift_i64(ki_thrift *t, int field, int64_t value) {
    put(t, field, I64, &(uint64_t){ki_zigzag(value)});
}

void ki_thrift_binary(ki_thrift *t, int field, ki_span value) {
    put(t, field, KI_THRIFT_BINARY, &(uint64_t){value.size});
    ki_buffer_append(t->out, value.data, value.size);
}

void ki_thrift_list(ki_thrift *t, int field, int element_type, size_t count) {
    put(t, field, LIST, NULL);
    ki_buffer_byte(t->out, (int)KI_MIN(count, 15) << 4 | element_type);
    if (count >= 15)
        put(t, 0, 0, &(uint64_t){count});
}

void ki_thrift_begin(ki_thrift *t, int field) {
    put(t, field, KI_THRIFT_STRUCT, NULL);
    t->last_field[++t->depth] = 0;
}

void ki_thrift_end(ki_thrift *t) {
    ki_buffer_byte(t->out, STOP);
    t->depth--;
}

const uint8_t *ki_bytes_take(ki_bytes *in, size_t count) {
    in->failed |= count > (size_t)(in->end - in->at);
    if (in->failed)
        return NULL;
    in->at += count;
    return in->at - count;
}

uint64_t ki_bytes_varint(ki_bytes *in) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        value |= (uint64_t)(*in->at & 0x7F) << shift;
        if (*in->at++ < 0x80)
            return value;
    }
    in->failed = true;
    return 0;
}

void ki_thrift_read_header(ki_bytes *in, int64_t fields[KI_THRIFT_FIELDS][KI_THRIFT_FIELDS]) {
    int path[2] = {0, 0}, depth = 0;
    for (const uint8_t *header; depth >= 0 && (header = ki_bytes_take(in, 1));) {
        int type = *header & 15;
        path[depth] += *header >> 4;
        if (type == STOP)
            path[depth--] = 0;
        else if (type == KI_THRIFT_STRUCT && depth == 0 && path[0] < KI_THRIFT_FIELDS)
            depth++;
        else if (type == KI_THRIFT_I32 && path[depth] < KI_THRIFT_FIELDS)
            fields[path[0]][path[1]] = (int64_t)ki_unzigzag(ki_bytes_varint(in));
        else
            in->failed = true;
    }
}
