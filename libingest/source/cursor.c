#include "source/cursor.h"

#define SMALLEST_RANGE (64 * KI_KIB)

static void drop_range(ki_cursor *cursor) {
    ki_source_free(cursor->open);
    cursor->open = NULL;
}

static kingest_status open_range(ki_cursor *cursor, kingest_error *err) {
    ki_blob *blob = cursor->blob;
    if (!blob->seekable)
        return blob->open(blob, 0, KINGEST_UNKNOWN_SIZE, &cursor->open, err);
    if (cursor->at >= cursor->end)
        cursor->end = cursor->at + KI_MAX(SMALLEST_RANGE, cursor->at - cursor->start);
    cursor->end = KI_MIN(cursor->end, blob->size);
    uint64_t length = cursor->end == blob->size ? KINGEST_UNKNOWN_SIZE : cursor->end - cursor->at;
    return blob->open(blob, cursor->at, length, &cursor->open, err);
}

static void report(ki_cursor *cursor, size_t bytes) {
    if (bytes > cursor->expected && cursor->blob->size != KINGEST_UNKNOWN_SIZE)
        ki_cursor_expect(cursor, bytes);
    cursor->expected -= KI_MIN(cursor->expected, bytes);
    ki_watch_advance(cursor->watch, bytes, 0);
}

static kingest_status read_ranges(ki_source *self, void *into, size_t capacity, size_t *got,
                                  kingest_error *err) {
    ki_cursor *cursor = (ki_cursor *)self;
    const ki_blob *blob = cursor->blob;
    KI_TRY(ki_watch_check(cursor->watch, err));
    for (*got = 0; cursor->open || !blob->seekable || cursor->at < blob->size;) {
        if (!cursor->open)
            KI_TRY(open_range(cursor, err));
        KI_TRY(cursor->open->read(cursor->open, into, capacity, got, err));
        if (*got || !blob->seekable)
            break;
        if (cursor->at != cursor->end)
            return ki_fail_cut(err, blob->name);
        drop_range(cursor);
    }
    cursor->at += *got;
    report(cursor, *got);
    return KINGEST_OK;
}

void ki_cursor_init(ki_cursor *cursor, ki_blob *blob, ki_watch *watch) {
    *cursor = (ki_cursor){.ranges.read = read_ranges, .blob = blob, .watch = watch};
    ki_reader_init(&cursor->reader, &cursor->ranges, blob->name, KI_READER_CHUNK);
}

void ki_cursor_destroy(ki_cursor *cursor) {
    drop_range(cursor);
    ki_cursor_expect(cursor, 0);
    ki_reader_destroy(&cursor->reader);
}

kingest_status ki_cursor_seek(ki_cursor *cursor, uint64_t offset, uint64_t end,
                              kingest_error *err) {
    ki_reader *reader = &cursor->reader;
    end = KI_MIN(end, cursor->blob->size);
    bool near = offset >= reader->position && offset <= cursor->at + ki_cursor_reach(cursor);
    if (near && KI_MAX(offset, end) <= cursor->end)
        return ki_reader_skip(reader, offset - reader->position, err);
    drop_range(cursor);
    cursor->start = cursor->at = offset;
    cursor->end = end;
    ki_reader_restart(reader, offset);
    return KINGEST_OK;
}

void ki_cursor_expect(ki_cursor *cursor, uint64_t bytes) {
    ki_watch_expect(cursor->watch, (int64_t)(bytes - cursor->expected));
    cursor->expected = bytes;
}
