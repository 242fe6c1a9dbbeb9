#include "source/gzip.h"

#include <stdlib.h>

#include "base/crc.h"
#include "source/inflate.h"

enum { HEADER_SIZE = 10, TRAILER_SIZE = 8 };
enum { HAS_HEADER_CRC = 2, HAS_EXTRA = 4, HAS_NAME = 8, HAS_COMMENT = 16, RESERVED = 0xE0 };

typedef struct {
    ki_source source;
    ki_reader *reader;
    ki_inflater *inflater;
    bool in_member;
    uint32_t crc;
    uint32_t size; /* wraps, as the trailer's does */
} gzip_source;

static kingest_status skip_string(ki_reader *reader, kingest_error *err) {
    const char *byte;
    do {
        KI_TRY(ki_reader_need(reader, 1, &byte, err));
        ki_reader_consume(reader, 1);
    } while (*byte);
    return KINGEST_OK;
}

static kingest_status skip_header(ki_reader *reader, kingest_error *err) {
    const char *header;
    KI_TRY(ki_reader_need(reader, HEADER_SIZE, &header, err));
    unsigned flags = (unsigned char)header[3];
    if (memcmp(header, "\x1F\x8B\x08", 3) != 0 || flags & RESERVED)
        return ki_fail_damaged(err, reader->name, "a gzip header is not valid");
    ki_reader_consume(reader, HEADER_SIZE);
    if (flags & HAS_EXTRA) {
        KI_TRY(ki_reader_need(reader, 2, &header, err));
        KI_TRY(ki_reader_skip(reader, 2 + ki_little_endian(header, 2), err));
    }
    if (flags & HAS_NAME)
        KI_TRY(skip_string(reader, err));
    if (flags & HAS_COMMENT)
        KI_TRY(skip_string(reader, err));
    return ki_reader_skip(reader, flags & HAS_HEADER_CRC ? 2 : 0, err);
}

/* Starts the next member, if there is one. Zeros after a member are padding to a block size. */
static kingest_status start_member(gzip_source *gzip, kingest_error *err) {
    for (ki_span ahead;; ki_reader_consume(gzip->reader, 1)) {
        KI_TRY(ki_reader_peek(gzip->reader, 1, &ahead, err));
        if (!ahead.size)
            return KINGEST_OK;
        if (ahead.data[0])
            break;
    }
    KI_TRY(skip_header(gzip->reader, err));
    KI_TRY(ki_inflater_start(&gzip->inflater, gzip->reader->name, err));
    gzip->crc = gzip->size = 0;
    gzip->in_member = true;
    return KINGEST_OK;
}

static kingest_status end_member(gzip_source *gzip, kingest_error *err) {
    const char *trailer;
    KI_TRY(ki_reader_need(gzip->reader, TRAILER_SIZE, &trailer, err));
    if (ki_little_endian(trailer, 4) != gzip->crc || ki_little_endian(trailer + 4, 4) != gzip->size)
        return ki_fail_damaged(err, gzip->reader->name, "its checksum is wrong");
    ki_reader_consume(gzip->reader, TRAILER_SIZE);
    gzip->in_member = false;
    return KINGEST_OK;
}

static kingest_status read_gzip(ki_source *self, void *into, size_t capacity, size_t *got,
                                kingest_error *err) {
    gzip_source *gzip = (gzip_source *)self;
    for (*got = 0; !*got;) {
        if (!gzip->in_member)
            KI_TRY(start_member(gzip, err));
        if (!gzip->in_member)
            return KINGEST_OK;
        KI_TRY(ki_inflate(gzip->inflater, gzip->reader, UINT64_MAX, into, capacity, got, err));
        if (!*got)
            KI_TRY(end_member(gzip, err));
    }
    gzip->crc = ki_crc32(gzip->crc, into, *got);
    gzip->size += (uint32_t)*got;
    return KINGEST_OK;
}

static void free_gzip(ki_source *self) {
    ki_inflater_free(((gzip_source *)self)->inflater);
    free(self);
}

kingest_status ki_gzip_open(ki_reader *reader, ki_source **out, kingest_error *err) {
    gzip_source *gzip = malloc(sizeof *gzip);
    if (!gzip)
        return ki_out_of_memory(err);
    *gzip = (gzip_source){.source = {read_gzip, free_gzip}, .reader = reader};
    *out = &gzip->source;
    return KINGEST_OK;
}
