#include "source/reader.h"

static kingest_status pull(ki_reader *reader, void *into, size_t capacity, size_t *got,
                           kingest_error *err) {
    *got = 0;
    KI_TRY(ki_repeat(&reader->failure, err));
    kingest_status status = reader->inner->read(reader->inner, into, capacity, got, err);
    if (status != KINGEST_OK)
        reader->failure = *err;
    return status;
}

static void drop_consumed(ki_reader *reader) {
    if (reader->start <= KI_READER_HISTORY)
        return;
    size_t dropped = reader->start - KI_READER_HISTORY;
    reader->buffer.size -= dropped;
    reader->start -= dropped;
    memmove(reader->buffer.data, reader->buffer.data + dropped, reader->buffer.size);
}

kingest_status ki_reader_peek(ki_reader *reader, size_t count, ki_span *out, kingest_error *err) {
    for (size_t got = 1; got && ki_reader_buffered(reader) < count; reader->buffer.size += got) {
        drop_consumed(reader);
        size_t room = KI_MAX(reader->chunk, count - ki_reader_buffered(reader));
        char *into = ki_buffer_reserve(&reader->buffer, room);
        if (!into)
            return ki_out_of_memory(err);
        KI_TRY(pull(reader, into, room, &got, err));
    }
    const char *data = reader->buffer.data ? reader->buffer.data + reader->start : "";
    *out = (ki_span){data, ki_reader_buffered(reader)};
    return KINGEST_OK;
}

kingest_status ki_reader_need(ki_reader *reader, size_t count, const char **out,
                              kingest_error *err) {
    ki_span ahead;
    KI_TRY(ki_reader_peek(reader, count, &ahead, err));
    *out = ahead.data;
    return ahead.size < count ? ki_fail_cut(err, reader->name) : KINGEST_OK;
}

kingest_status ki_reader_skip(ki_reader *reader, uint64_t count, kingest_error *err) {
    while (count) {
        const char *ahead;
        KI_TRY(ki_reader_need(reader, 1, &ahead, err));
        size_t step = KI_MIN(count, ki_reader_buffered(reader));
        ki_reader_consume(reader, step);
        count -= step;
    }
    return KINGEST_OK;
}

kingest_status ki_reader_drain(ki_reader *reader, kingest_error *err) {
    ki_span ahead;
    do {
        KI_TRY(ki_reader_peek(reader, 1, &ahead, err));
        ki_reader_consume(reader, ahead.size);
    } while (ahead.size);
    return KINGEST_OK;
}

static kingest_status read_on(ki_source *self, void *into, size_t capacity, size_t *got,
                              kingest_error *err) {
    ki_reader *reader = (ki_reader *)self;
    if (!ki_reader_buffered(reader) && capacity >= reader->chunk / 4) {
        KI_TRY(pull(reader, into, capacity, got, err));
        ki_reader_restart(reader, reader->position + *got);
        return KINGEST_OK;
    }
    ki_span ahead;
    *got = 0;
    KI_TRY(ki_reader_peek(reader, 1, &ahead, err));
    *got = KI_MIN(capacity, ahead.size);
    memcpy(into, ahead.data, *got);
    ki_reader_consume(reader, *got);
    return KINGEST_OK;
}

void ki_reader_init(ki_reader *reader, ki_source *inner, const char *name, size_t chunk) {
    *reader = (ki_reader){.source.read = read_on, .inner = inner, .name = name, .chunk = chunk};
}

void ki_reader_destroy(ki_reader *reader) {
    ki_buffer_free(&reader->buffer);
}

void ki_reader_restart(ki_reader *reader, uint64_t position) {
    reader->buffer.size = reader->start = 0;
    reader->position = position;
}
