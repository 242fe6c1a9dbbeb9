#include "parquet/cursor.h"

#include "base/crc.h"
#include "base/files.h"
#include "parquet/rle.h"

enum { LONGEST_HEADER = 64, GREATEST_RATIO = 32768 /* that zstd can reach */ };

typedef struct {
    size_t size;
    size_t stored_size;
    size_t values;
    int64_t crc;
} page_header;

static kingest_status damaged(const char *what, kingest_error *err) {
    return ki_fail(err, KINGEST_EDATA, "a page %s", what);
}

static kingest_status check_values(bool failed, kingest_error *err) {
    return failed ? damaged("holds values that cannot be decoded", err) : KINGEST_OK;
}

/* Up to `size` of the chunk's next bytes. */
static kingest_status peek(const ki_chunk_cursor *c, size_t size, ki_bytes *out,
                           kingest_error *err) {
    size = KI_MIN(size, c->chunk->size - c->bytes_done);
    char *room = c->home.bytes ? NULL : ki_buffer_reserve(&c->unpacker->stored, size);
    KI_TRY(ki_buffer_check(&c->unpacker->stored, err));
    if (room)
        KI_TRY(ki_read_at(c->home.fd, room, size, c->chunk->offset + c->bytes_done, c->home.path,
                          err));
    const uint8_t *start = (const uint8_t *)(room ? room : c->home.bytes + c->bytes_done);
    *out = (ki_bytes){start, start + size, false};
    return KINGEST_OK;
}

/* No CRC covers a header, so every field of it is held against something else. */
static kingest_status read_header(ki_chunk_cursor *c, bool dictionary, page_header *out,
                                  kingest_error *err) {
    ki_thrift_reader r = {0};
    KI_TRY(peek(c, LONGEST_HEADER, &r.in, err));
    const uint8_t *start = r.in.at;
    bool sound = ki_thrift_get_i32(&r, 1) == (dictionary ? KI_DICTIONARY_PAGE : KI_DATA_PAGE);
    out->size = (size_t)ki_thrift_get_i32(&r, 2);
    out->stored_size = (size_t)ki_thrift_get_i32(&r, 3);
    out->crc = ki_thrift_get_i32(&r, 4);
    sound &= ki_thrift_enter(&r, dictionary ? 7 : 5);
    out->values = (size_t)ki_thrift_get_i32(&r, 1);
    sound &= ki_thrift_get_i32(&r, 2) == (dictionary ? KI_PLAIN : c->chunk->encoding);
    for (int field = 3; field <= 4 && !dictionary; field++)
        sound &= ki_thrift_get_i32(&r, field) == KI_RLE;
    const uint8_t *ends = ki_bytes_take(&r.in, 2); /* of both structs */
    c->bytes_done += (size_t)(r.in.at - start);
    sound = sound && ends && !ends[0] && !ends[1] && out->values && out->size <= INT32_MAX &&
            out->stored_size <= c->chunk->size - c->bytes_done &&
            out->size / GREATEST_RATIO <= out->stored_size;
    return sound ? KINGEST_OK : damaged("has a broken header", err);
}

/* The first rows of a plain page need only its levels and its first values. */
static size_t bytes_needed(const ki_chunk_cursor *c, const page_header *header) {
    if (!c->most_rows || c->chunk->encoding != KI_PLAIN)
        return header->size;
    return KI_MIN(header->size, ki_rle_bound(header->values, 1) + c->most_rows * sizeof(ki_value));
}

/* Whether it got the first `size` bytes. */
static bool decompress(ZSTD_DCtx *zstd, const page_header *header, const uint8_t *stored,
                       uint8_t *body, size_t size) {
    if (size == header->size)
        return ZSTD_decompressDCtx(zstd, body, size, stored, header->stored_size) == size;
    ZSTD_outBuffer out = {body, size, 0};
    ZSTD_inBuffer in = {stored, header->stored_size, 0};
    return !ZSTD_isError(ZSTD_DCtx_reset(zstd, ZSTD_reset_session_only)) &&
           !ZSTD_isError(ZSTD_decompressStream(zstd, &out, &in)) && out.pos == size;
}

static kingest_status read_page(ki_chunk_cursor *c, bool dictionary, size_t *values, ki_bytes *out,
                                kingest_error *err) {
    page_header header;
    ki_bytes stored;
    KI_TRY(read_header(c, dictionary, &header, err));
    KI_TRY(peek(c, header.stored_size, &stored, err));
    c->bytes_done += header.stored_size;
    if ((int32_t)ki_crc32(0, stored.at, header.stored_size) != header.crc)
        return damaged("fails its CRC", err);
    if (ZSTD_getFrameContentSize(stored.at, header.stored_size) != header.size)
        return damaged("has the wrong size in its header", err);
    uint8_t *body =
        (uint8_t *)ki_buffer_reserve(dictionary ? &c->dictionary_body : &c->body, header.size);
    if (!body || (!c->unpacker->zstd && !(c->unpacker->zstd = ZSTD_createDCtx())))
        return ki_out_of_memory(err);
    size_t size = bytes_needed(c, &header);
    *values = header.values;
    *out = (ki_bytes){body, body + size, false};
    return decompress(c->unpacker->zstd, &header, stored.at, body, size)
               ? KINGEST_OK
               : damaged("cannot be decompressed", err);
}

static void read_plain(ki_bytes *in, ki_type type, size_t count, ki_value *out) {
    const uint8_t *plain = ki_bytes_take(in, count * ki_plain_width(type));
    if (plain)
        ki_plain_decode(type, plain, count, out);
}

static kingest_status read_dictionary(ki_chunk_cursor *c, kingest_error *err) {
    ki_bytes in;
    bool text = ki_type_is_text(c->chunk->type);
    KI_TRY(read_page(c, true, &c->entry_count, &in, err));
    KI_TRY(check_values(c->entry_count > (size_t)(in.end - in.at) / 4, err));
    void *entries = ki_buffer_reserve(&c->dictionary,
                                      c->entry_count * (text ? sizeof(ki_span) : sizeof(ki_value)));
    if (!entries)
        return ki_out_of_memory(err);
    c->entries.values = entries;
    if (!text)
        read_plain(&in, c->chunk->type, c->entry_count, entries);
    for (size_t i = 0; text && i < c->entry_count && !in.failed; i++) {
        const uint8_t *length = ki_bytes_take(&in, 4);
        size_t size = length ? (uint32_t)ki_load64(length) : 0;
        ((ki_span *)entries)[i] = (ki_span){(const char *)ki_bytes_take(&in, size), size};
        in.failed |= !size;
        c->longest = KI_MAX(c->longest, size);
    }
    return check_values(in.failed || in.at != in.end, err);
}

static void restart(ki_chunk_cursor *c, ki_unpacker *unpacker) {
    *c = (ki_chunk_cursor){.unpacker = unpacker,
                           .body = c->body,
                           .dictionary_body = c->dictionary_body,
                           .dictionary = c->dictionary};
}

kingest_status ki_chunk_start(ki_chunk_cursor *cursor, ki_unpacker *unpacker, const ki_chunk *chunk,
                              ki_chunk_home home, kingest_error *err) {
    restart(cursor, unpacker);
    cursor->chunk = chunk;
    cursor->home = home;
    cursor->rows_to_come = chunk->rows;
    return chunk->encoding == KI_RLE_DICTIONARY ? read_dictionary(cursor, err) : KINGEST_OK;
}

void ki_chunk_start_constant(ki_chunk_cursor *cursor, ki_unpacker *unpacker, ki_type type,
                             ki_items entry, size_t rows) {
    static const uint8_t one[KI_SLACK] = {1};
    restart(cursor, unpacker);
    cursor->page_rows = rows;
    cursor->longest = ki_type_is_text(type) ? entry.texts->size : 0;
    cursor->entry_count = 1;
    cursor->entries = entry;
    cursor->levels = (ki_rle_reader){.width = 1, .data = one, .length = rows};
    cursor->indices = (ki_rle_reader){.width = 0, .data = one, .length = rows};
}

/* The text follows its lengths, so they are read once to find it, and again beside it. */
static void find_texts(ki_chunk_cursor *c) {
    ki_delta_reader ahead = c->deltas;
    ki_value lengths[256];
    c->longest = 0;
    ahead.in.failed |= ahead.count > c->page_rows;
    while (ahead.done < ahead.count && !ahead.in.failed) {
        size_t count = KI_MIN(KI_COUNT(lengths), ahead.count - ahead.done);
        ki_delta_read(&ahead, count, lengths);
        for (size_t i = 0; i < count && !ahead.in.failed; i++)
            c->longest = KI_MAX(c->longest, lengths[i].bits);
    }
    c->plain = ahead.in;
    c->plain.failed |= c->longest > (size_t)(ahead.in.end - ahead.in.at);
}

static void find_values(ki_chunk_cursor *c) {
    ki_encoding encoding = c->chunk->encoding;
    ki_type type = c->chunk->type;
    c->bools_done = 0;
    if (encoding == KI_RLE_DICTIONARY) {
        const uint8_t *width = ki_bytes_take(&c->plain, 1);
        c->indices = (ki_rle_reader){c->plain, .width = width ? *width : 0};
        c->plain.failed |= c->indices.width > 32;
    } else if (encoding == KI_DELTA_LENGTH && ki_type_is_text(type)) {
        c->deltas = ki_delta_start(c->plain, true);
        find_texts(c);
    } else if (encoding == KI_DELTA && (ki_type_is_integer(type) || ki_type_is_time(type))) {
        c->deltas = ki_delta_start(c->plain, ki_plain_width(type) == 4);
    } else {
        c->plain.failed |= encoding != KI_PLAIN;
    }
}

kingest_status ki_chunk_turn_page(ki_chunk_cursor *cursor, kingest_error *err) {
    if (cursor->page_rows || !cursor->rows_to_come)
        return KINGEST_OK;
    KI_TRY(read_page(cursor, false, &cursor->page_rows, &cursor->plain, err));
    bool last = cursor->bytes_done == cursor->chunk->size;
    if (last ? cursor->page_rows != cursor->rows_to_come
             : cursor->page_rows >= cursor->rows_to_come)
        return damaged("has the wrong number of rows", err);
    cursor->rows_to_come -= cursor->page_rows;
    const uint8_t *length = ki_bytes_take(&cursor->plain, 4);
    const uint8_t *levels = ki_bytes_take(&cursor->plain, length ? (uint32_t)ki_load64(length) : 0);
    cursor->levels = (ki_rle_reader){{levels, cursor->plain.at, !levels}, .width = 1};
    find_values(cursor);
    return check_values(cursor->plain.failed, err);
}

static void read_places(ki_chunk_cursor *c, size_t rows, uint32_t *places, ki_slice *out) {
    *out = (ki_slice){rows, .count = rows};
    if (ki_rle_pass(&c->levels, rows, 1))
        return;
    size_t count = 0;
    if (!ki_rle_pass(&c->levels, rows, 0) && ki_rle_read(&c->levels, rows, places)) {
        for (size_t row = 0; row < rows; row++) {
            uint32_t has_value = places[row];
            places[count] = (uint32_t)row;
            count += has_value;
        }
    }
    *out = (ki_slice){rows, count, .places = count < rows ? places : NULL};
}

static void read_texts(ki_chunk_cursor *c, size_t count, ki_span *out) {
    ki_value *lengths = (ki_value *)(out + count);
    ki_delta_read(&c->deltas, count, lengths);
    ki_bytes text = c->plain;
    text.failed |= c->deltas.in.failed;
    for (size_t i = 0; i < count && !text.failed; i++) {
        out[i] = (ki_span){(const char *)text.at, lengths[i].bits};
        text.failed = lengths[i].bits - 1 >= (size_t)(text.end - text.at);
        text.at += text.failed ? 0 : lengths[i].bits;
    }
    c->plain = text;
}

static void read_bools(ki_chunk_cursor *c, size_t count, ki_value *out) {
    c->plain.failed |= (c->bools_done + count + 7) / 8 > (size_t)(c->plain.end - c->plain.at);
    for (size_t i = 0; i < count && !c->plain.failed; i++)
        out[i].bits = ki_get_bits(c->plain.at, c->bools_done + i, 1);
    c->bools_done += count;
}

static void read_items(ki_chunk_cursor *c, size_t count, void *out) {
    ki_type type = c->chunk->type;
    if (c->chunk->encoding == KI_DELTA_LENGTH)
        read_texts(c, count, out);
    else if (c->chunk->encoding == KI_DELTA)
        ki_delta_read(&c->deltas, count, out);
    else if (type == KI_BOOL)
        read_bools(c, count, out);
    else if (ki_type_is_text(type))
        c->plain.failed = true;
    else
        read_plain(&c->plain, type, count, out);
}

kingest_status ki_chunk_read(ki_chunk_cursor *cursor, size_t rows, ki_slice *out,
                             kingest_error *err) {
    ki_unpacker *u = cursor->unpacker;
    uint32_t *places = (uint32_t *)ki_buffer_reserve(&u->places, rows * sizeof *places);
    void *room = ki_buffer_reserve(&u->items, rows * (sizeof(ki_span) + sizeof(ki_value)));
    if (!places || !room)
        return ki_out_of_memory(err);
    cursor->page_rows -= rows;
    read_places(cursor, rows, places, out);
    if (cursor->entry_count) {
        out->indices = room;
        out->items = cursor->entries;
        cursor->plain.failed |=
            ki_rle_read(&cursor->indices, out->count, room) >= cursor->entry_count;
    } else if (out->count) {
        out->items.values = room;
        read_items(cursor, out->count, room);
    }
    return check_values(cursor->plain.failed || cursor->levels.in.failed ||
                            cursor->indices.in.failed || cursor->deltas.in.failed,
                        err);
}

void ki_chunk_cursor_free(ki_chunk_cursor *cursor) {
    ki_buffer_free(&cursor->body);
    ki_buffer_free(&cursor->dictionary_body);
    ki_buffer_free(&cursor->dictionary);
}

void ki_unpacker_free(ki_unpacker *unpacker) {
    ZSTD_freeDCtx(unpacker->zstd);
    ki_buffer_free(&unpacker->stored);
    ki_buffer_free(&unpacker->places);
    ki_buffer_free(&unpacker->items);
}
