#include "support/packers.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include "support/check.h"

static void put(ki_buffer *out, uint64_t value, size_t width) {
    for (size_t i = 0; i < width; i++)
        ki_buffer_byte(out, (int)(value >> 8 * i & 0xFF));
}

static void deflate_into(ki_buffer *out, ki_span data, int level, int window, gz_header *header) {
    z_stream stream = {.next_in = (Bytef *)data.data, .avail_in = (uInt)data.size};
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, window, 8, 0), Z_OK);
    if (header)
        assert_int_equal(deflateSetHeader(&stream, header), Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, data.size) + 64;
    stream.next_out = (Bytef *)ki_buffer_reserve(out, stream.avail_out);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    out->size += stream.total_out;
    deflateEnd(&stream);
}

void pack_gzip(ki_buffer *out, ki_span data, int level) {
    gz_header header = {.extra = (Bytef *)"AB\2\0xy",
                        .extra_len = 6,
                        .name = (Bytef *)"name",
                        .comment = (Bytef *)"comment",
                        .hcrc = 1};
    deflate_into(out, data, level, 16 + MAX_WBITS, &header);
}

typedef struct {
    uint64_t crc, stored, size;
} zip_sums;

/* From the version needed to the length of the extra. */
static void put_shared(ki_buffer *out, const packed_file *file, unsigned flavour, zip_sums sums) {
    put(out, 45, 2);
    put(out, file->flags | (flavour & ZIP_DESCRIPTOR ? 8 : 0), 2);
    put(out, file->method ? file->method : flavour & ZIP_STORED ? 0 : 8, 2);
    put(out, 0x583F6000, 4); /* noon on 31 January 2024 */
    put(out, sums.crc, 4);
    put(out, flavour & ZIP_WIDE ? UINT64_MAX : sums.stored | sums.size << 32, 8);
    put(out, strlen(file->name), 2);
    put(out, flavour & ZIP_WIDE ? 20 : 0, 2);
}

static void put_name(ki_buffer *out, const packed_file *file, unsigned flavour, zip_sums sums) {
    ki_buffer_text(out, file->name);
    if (flavour & ZIP_WIDE) {
        put(out, 0x00100001, 4);
        put(out, sums.size, 8);
        put(out, sums.stored, 8);
    }
}

static zip_sums put_member(ki_buffer *out, const packed_file *file, unsigned flavour) {
    ki_buffer data = {0};
    if (flavour & ZIP_STORED)
        ki_buffer_append(&data, file->data.data, file->data.size);
    else
        deflate_into(&data, file->data, 1, -MAX_WBITS, NULL);
    zip_sums sums = {crc32_z(0, (const Bytef *)file->data.data, file->data.size), data.size,
                     file->data.size};
    bool late = flavour & ZIP_DESCRIPTOR;
    unsigned header_flavour = late ? flavour & ~ZIP_WIDE : flavour;
    ki_buffer_text(out, "PK\3\4");
    put_shared(out, file, header_flavour, late ? (zip_sums){0} : sums);
    put_name(out, file, header_flavour, sums);
    ki_buffer_append(out, data.data, data.size);
    if (late) {
        ki_buffer_text(out, flavour & ZIP_UNSIGNED ? "" : "PK\7\10");
        put(out, sums.crc, 4);
        put(out, sums.stored, flavour & ZIP_WIDE ? 8 : 4);
        put(out, sums.size, flavour & ZIP_WIDE ? 8 : 4);
    }
    ki_buffer_free(&data);
    return sums;
}

static void put_end(ki_buffer *out, size_t count, size_t offset, unsigned flavour) {
    size_t end = out->size;
    if (flavour & ZIP_END64) {
        ki_buffer_text(out, "PK\6\6");
        const uint64_t fields[] = {44, 0x002D002D, count, count, end - offset, offset};
        for (size_t i = 0; i < KI_COUNT(fields); i++) {
            put(out, fields[i], 8);
            put(out, 0, i == 1 ? 4 : 0);
        }
        ki_buffer_text(out, "PK\6\7");
        put(out, 0, 4);
        put(out, end, 8);
        put(out, 1, 4);
    }
    ki_buffer_text(out, "PK\5\6");
    put(out, 0, 4);
    put(out, flavour & ZIP_END64 ? UINT32_MAX : (count & 0xFFFF) * 0x10001, 4);
    put(out, flavour & ZIP_END64 ? UINT64_MAX : (end - offset) | (uint64_t)offset << 32, 8);
    put(out, 4, 2);
    ki_buffer_text(out, "note");
}

void pack_zip(ki_buffer *out, const packed_file *files, unsigned flavour) {
    ki_buffer directory = {0};
    size_t count = 0;
    for (const packed_file *file = files; file->name; file++, count++) {
        size_t offset = out->size;
        zip_sums sums = put_member(out, file, flavour);
        ki_buffer_text(&directory, "PK\1\2\x33\3");
        put_shared(&directory, file, flavour, sums);
        put(&directory, 0, 8);
        put(&directory, file->link ? AE_IFLNK : 0, 2);
        put(&directory, offset, 4);
        put_name(&directory, file, flavour, sums);
    }
    size_t offset = out->size;
    ki_buffer_append(out, directory.data, directory.size);
    put_end(out, count, offset, flavour);
    ki_buffer_free(&directory);
}

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t count) {
    (void)archive;
    ki_buffer_append(out, bytes, count);
    return (la_ssize_t)count;
}

void pack_with_libarchive(ki_buffer *out, const packed_file *files, const char *format,
                          const char *filter) {
    struct archive *archive = archive_write_new();
    assert_int_equal(archive_write_set_format_by_name(archive, format), ARCHIVE_OK);
    if (filter)
        assert_int_equal(archive_write_add_filter_by_name(archive, filter), ARCHIVE_OK);
    (void)archive_write_set_filter_option(archive, NULL, "compression-level", "1");
    (void)archive_write_set_format_option(archive, "7zip", "compression-level", "1");
    archive_write_set_bytes_per_block(archive, 0);
    assert_int_equal(archive_write_open(archive, out, NULL, collect, NULL), ARCHIVE_OK);
    for (const packed_file *file = files; file->name; file++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, file->name);
        archive_entry_set_mode(entry, (file->link ? AE_IFLNK : AE_IFREG) | 0644);
        archive_entry_set_symlink(entry, file->link ? "elsewhere" : NULL);
        archive_entry_set_size(entry, (la_int64_t)file->data.size);
        assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
        if (file->data.size)
            assert_int_equal(archive_write_data(archive, file->data.data, file->data.size),
                             file->data.size);
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

ki_span make_rows(ki_buffer *out, size_t size, uint64_t seed) {
    char *rows = ki_buffer_reserve(out, size);
    assert_non_null(rows);
    for (size_t i = 0; i < size; i++)
        rows[i] = (char)(i % 24 == 23 ? '\n' : i % 6 == 5 ? ',' : '0' + random_below(&seed, 10));
    out->size += size;
    return (ki_span){rows, size};
}
