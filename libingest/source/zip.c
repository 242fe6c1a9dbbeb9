#include "source/zip.h"

#include <sys/stat.h>
#include <time.h>

#include "base/crc.h"

#define END "PK\5\6"
#define END64 "PK\6\6"
#define LOCATOR "PK\6\7"

enum { CENTRAL_SIZE = 46, END_SIZE = 22, END64_SIZE = 56, LOCATOR_SIZE = 20 };
enum { ZIP64_FIELD = 1, MADE_ON_UNIX = 3 };

static bool is_record(const char *bytes, const char *signature) {
    return memcmp(bytes, signature, 4) == 0;
}

/* The format keeps no time zone, so this reads the time as UTC. */
static int64_t dos_time(uint64_t packed) {
    struct tm parts = {.tm_year = (int)(packed >> 25) + 80,
                       .tm_mon = (int)(packed >> 21 & 15) - 1,
                       .tm_mday = (int)(packed >> 16 & 31),
                       .tm_hour = (int)(packed >> 11 & 31),
                       .tm_min = (int)(packed >> 5 & 63),
                       .tm_sec = (int)(packed & 31) * 2};
    return packed ? timegm(&parts) : 0;
}

static ki_span find_extra_field(ki_span extra, unsigned id) {
    while (extra.size >= 4) {
        size_t size = KI_MIN(ki_little_endian(extra.data + 2, 2), extra.size - 4);
        if (ki_little_endian(extra.data, 2) == id)
            return (ki_span){extra.data + 4, size};
        extra = (ki_span){extra.data + 4 + size, extra.size - 4 - size};
    }
    return (ki_span){"", 0};
}

/* The zip64 field holds, in this order, each number whose own place is all ones. */
static void widen(ki_zip_entry *entry, ki_span field) {
    uint64_t *numbers[] = {&entry->size, &entry->stored, &entry->offset};
    for (size_t i = 0, at = 0; i < KI_COUNT(numbers) && at + 8 <= field.size; i++)
        if (*numbers[i] == UINT32_MAX) {
            *numbers[i] = ki_little_endian(field.data + at, 8);
            at += 8;
        }
}

/* Reads a local or a central header: from the flags to the length of the extra, they are alike. */
static kingest_status read_header(ki_reader *reader, bool central, ki_zip_entry *entry,
                                  ki_span *name, kingest_error *err) {
    size_t fixed = central ? CENTRAL_SIZE : KI_ZIP_LOCAL_SIZE;
    const char *record;
    KI_TRY(ki_reader_need(reader, fixed, &record, err));
    if (!is_record(record, central ? KI_ZIP_CENTRAL : KI_ZIP_LOCAL))
        return ki_fail_damaged(err, reader->name, "a member's header is not where it should be");
    const char *shared = record + (central ? 8 : 6);
    *entry = (ki_zip_entry){
        .flags = (uint16_t)ki_little_endian(shared, 2),
        .method = (uint16_t)ki_little_endian(shared + 2, 2),
        .modified = dos_time(ki_little_endian(shared + 4, 4)),
        .crc = (uint32_t)ki_little_endian(shared + 8, 4),
        .stored = ki_little_endian(shared + 12, 4),
        .size = ki_little_endian(shared + 16, 4),
        .offset = central ? ki_little_endian(record + 42, 4) : 0,
        .link = central && record[5] == MADE_ON_UNIX && S_ISLNK(ki_little_endian(record + 40, 2)),
    };
    size_t name_size = ki_little_endian(shared + 20, 2);
    size_t extra_size = ki_little_endian(shared + 22, 2);
    size_t total =
        fixed + name_size + extra_size + (central ? ki_little_endian(record + 32, 2) : 0);
    KI_TRY(ki_reader_need(reader, total, &record, err));
    *name = (ki_span){record + fixed, name_size};
    entry->name_crc = ki_crc32(0, name->data, name->size);
    widen(entry, find_extra_field((ki_span){name->data + name_size, extra_size}, ZIP64_FIELD));
    ki_reader_consume(reader, total);
    if ((entry->stored | entry->size | entry->offset) >> 62)
        return ki_fail_damaged(err, reader->name, "a member's size is impossible");
    return KINGEST_OK;
}

kingest_status ki_zip_read_local(ki_reader *reader, ki_zip_entry *entry, ki_span *name,
                                 kingest_error *err) {
    return read_header(reader, false, entry, name, err);
}

kingest_status ki_zip_read_central(ki_reader *reader, ki_zip_entry *entry, ki_span *name,
                                   kingest_error *err) {
    return read_header(reader, true, entry, name, err);
}

kingest_status ki_zip_skip_end(ki_reader *reader, kingest_error *err) {
    const char *record;
    KI_TRY(ki_reader_need(reader, END_SIZE, &record, err));
    if (is_record(record, END64)) {
        KI_TRY(ki_reader_skip(reader, 12 + ki_little_endian(record + 4, 8) + LOCATOR_SIZE, err));
        KI_TRY(ki_reader_need(reader, END_SIZE, &record, err));
    }
    if (!is_record(record, END))
        return ki_fail_damaged(err, reader->name, "a member's header is not where it should be");
    return ki_reader_skip(reader, END_SIZE + ki_little_endian(record + 20, 2), err);
}

/* Whether the archive's end record is `at` bytes into `tail`, which starts at `base`. The directory
 * must lead right up to it: in a cut file, the last record may be that of a zip stored inside. */
static bool parse_end(ki_span tail, size_t at, uint64_t base, ki_zip_end *end) {
    const char *record = tail.data + at;
    if (!is_record(record, END) || ki_little_endian(record + 20, 2) > tail.size - at - END_SIZE)
        return false;
    *end = (ki_zip_end){.part = ki_little_endian(record + 4, 2),
                        .count = ki_little_endian(record + 10, 2),
                        .size = ki_little_endian(record + 12, 4),
                        .offset = ki_little_endian(record + 16, 4)};
    if (at >= END64_SIZE + LOCATOR_SIZE && is_record(record - LOCATOR_SIZE, LOCATOR) &&
        is_record(record - LOCATOR_SIZE - END64_SIZE, END64)) {
        at -= END64_SIZE + LOCATOR_SIZE;
        *end = (ki_zip_end){.part = ki_little_endian(tail.data + at + 16, 4),
                            .count = ki_little_endian(tail.data + at + 32, 8),
                            .size = ki_little_endian(tail.data + at + 40, 8),
                            .offset = ki_little_endian(tail.data + at + 48, 8)};
    }
    return end->offset <= base + at && end->size == base + at - end->offset;
}

kingest_status ki_zip_find_end(ki_cursor *cursor, ki_zip_end *end, bool *found,
                               kingest_error *err) {
    uint64_t size = cursor->blob->size;
    size_t length = KI_MIN(size, END64_SIZE + LOCATOR_SIZE + END_SIZE + UINT16_MAX);
    ki_span tail = {.size = length};
    KI_TRY(ki_cursor_seek(cursor, size - length, size, err));
    KI_TRY(ki_reader_need(&cursor->reader, length, &tail.data, err));
    *found = false;
    for (size_t back = END_SIZE; !*found && back <= length; back++)
        *found = parse_end(tail, length - back, size - length, end);
    return KINGEST_OK;
}

/* Nothing says whether a descriptor has its signature, nor reliably how wide its sizes are. */
size_t ki_zip_match_descriptor(const char *bytes, uint64_t stored, ki_zip_entry *entry) {
    size_t start = is_record(bytes, KI_ZIP_DESCRIPTOR) ? 4 : 0;
    for (size_t width = 8; width >= 4; width -= 4) {
        size_t length = start + 4 + 2 * width;
        if (ki_little_endian(bytes + start + 4, width) == stored &&
            !memcmp(bytes + length, "PK", 2)) {
            entry->crc = (uint32_t)ki_little_endian(bytes + start, 4);
            entry->stored = stored;
            entry->size = ki_little_endian(bytes + start + 4 + width, width);
            return length;
        }
    }
    return 0;
}

static void append_number(ki_buffer *out, uint64_t value, size_t width) {
    for (; width--; value >>= 8)
        ki_buffer_byte(out, (int)(value & 0xFF));
}

void ki_zip_append_local(ki_buffer *out, const ki_zip_entry *entry) {
    ki_buffer_text(out, KI_ZIP_LOCAL);
    append_number(out, 63, 2); /* the version needed */
    append_number(out, entry->flags & ~(unsigned)KI_ZIP_HAS_DESCRIPTOR, 2);
    append_number(out, entry->method, 2);
    append_number(out, 0, 4); /* the time */
    append_number(out, entry->crc, 4);
    append_number(out, UINT64_MAX, 8); /* both sizes are in the extra */
    append_number(out, 1, 2);          /* the length of the name */
    append_number(out, 20, 2);         /* and of the extra */
    ki_buffer_byte(out, 'x');
    append_number(out, ZIP64_FIELD, 2);
    append_number(out, 16, 2);
    append_number(out, entry->size, 8);
    append_number(out, entry->stored, 8);
}
