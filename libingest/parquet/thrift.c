#include "parquet/thrift.h"

enum { DEEPEST = 16 };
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

static int next_byte(ki_bytes *in) {
    const uint8_t *byte = ki_bytes_take(in, 1);
    return byte ? *byte : STOP;
}

static size_t list_size(ki_bytes *in, int *element_type) {
    int header = next_byte(in);
    uint64_t size = header >> 4 == 15 ? ki_bytes_varint(in) : (uint64_t)header >> 4;
    *element_type = header & 15;
    in->failed |= size > (size_t)(in->end - in->at);
    return in->failed ? 0 : size;
}

static void skip(ki_bytes *in, int type, int depth) {
    if (type == KI_THRIFT_I32 || type == I64)
        ki_bytes_varint(in);
    else if (type == I8 || type == KI_THRIFT_BINARY)
        ki_bytes_take(in, type == I8 ? 1 : ki_bytes_varint(in));
    else if (type == LIST && depth < DEEPEST)
        for (size_t left = list_size(in, &type); left && !in->failed; left--)
            skip(in, type, depth + 1);
    else if (type == KI_THRIFT_STRUCT && depth < DEEPEST)
        for (int header; (header = next_byte(in)) != STOP;)
            skip(in, header & 15, depth + 1);
    else
        in->failed |= type != TRUE && type != FALSE;
}

/* Passes the field's header and returns its type, or STOP if the struct lacks it. */
static int seek(ki_thrift_reader *r, int field) {
    int *last = &r->last_field[r->depth];
    while (!r->in.failed && r->in.at < r->in.end && *r->in.at >> 4 &&
           *last + (*r->in.at >> 4) <= field) {
        int header = *r->in.at++;
        *last += header >> 4;
        if (*last == field)
            return header & 15;
        skip(&r->in, header & 15, 0);
    }
    return STOP;
}

static bool find(ki_thrift_reader *r, int field, int type) {
    int found = field ? seek(r, field) : type;
    r->in.failed |= found != type && found != STOP;
    return found == type && !r->in.failed;
}

bool ki_thrift_get_bool(ki_thrift_reader *r, int field) {
    return seek(r, field) == TRUE;
}

int64_t ki_thrift_get_i32(ki_thrift_reader *r, int field) {
    return find(r, field, KI_THRIFT_I32) ? (int64_t)ki_unzigzag(ki_bytes_varint(&r->in)) : -1;
}

int64_t ki_thrift_get_i64(ki_thrift_reader *r, int field) {
    return find(r, field, I64) ? (int64_t)ki_unzigzag(ki_bytes_varint(&r->in)) : -1;
}

ki_span ki_thrift_get_binary(ki_thrift_reader *r, int field) {
    size_t size = find(r, field, KI_THRIFT_BINARY) ? ki_bytes_varint(&r->in) : 0;
    const char *data = (const char *)ki_bytes_take(&r->in, size);
    return data ? (ki_span){data, size} : (ki_span){"", 0};
}

size_t ki_thrift_get_list(ki_thrift_reader *r, int field) {
    int element_type;
    return find(r, field, LIST) ? list_size(&r->in, &element_type) : 0;
}

bool ki_thrift_enter(ki_thrift_reader *r, int field) {
    bool found = find(r, field, KI_THRIFT_STRUCT);
    if (found)
        r->last_field[++r->depth] = 0;
    return found;
}

void ki_thrift_leave(ki_thrift_reader *r) {
    skip(&r->in, KI_THRIFT_STRUCT, 0);
    r->depth -= r->depth > 0;
}
