#include "parquet/page.h"

#include "base/crc.h"
#include "parquet/hasty.h"
#include "parquet/thrift.h"

enum { LONGEST_HEADER = 48 };

/* zstd's own name for it is literalCompressionMode. Were it ever to go, pages would only grow. */
#define CODE_LITERALS ZSTD_c_experimentalParam5

/* Level 1, adjusted by measurement. 0 is zstd's choice. */
static const struct {
    int min_match;
    int hash_log;
    int step; /* how far the search for matches jumps */
} tunings[] = {
    [KI_BODY_PACKED] = {7, 0, 0},   [KI_BODY_RANDOM] = {7, 6, 4096},
    [KI_BODY_NUMBERS] = {5, 15, 0}, /* short decimals share the low five bytes of a double */
    [KI_BODY_TEXT] = {0, 0, 0},     [KI_BODY_CODES] = {7, 9, 0},
};

/* A setting that this zstd refuses costs size or time, and nothing else. */
static void tune(const ki_page_writer *writer, const ki_page_body *body) {
    enum { ALWAYS = 1, NEVER = 2, FEW_NUMBERS = 4096 };
    ki_body_kind kind = body->kind;
    ZSTD_CCtx *zstd = writer->zstd;
    (void)ZSTD_CCtx_reset(zstd, ZSTD_reset_session_and_parameters);
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, KI_MAX(1, writer->level));
    if (writer->level)
        return;
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_minMatch, tunings[kind].min_match);
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_hashLog, tunings[kind].hash_log);
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_targetLength, tunings[kind].step);
    /* On a short page of numbers, a Huffman table takes most of the time and saves nothing. */
    bool few = kind == KI_BODY_NUMBERS && body->bytes.size < FEW_NUMBERS;
    (void)ZSTD_CCtx_setParameter(zstd, CODE_LITERALS, few ? NEVER : ALWAYS);
}

/* A zstd frame of one block, stored as it is. */
static size_t put_raw_frame(ki_span bytes, char *out) {
    enum { ONE_SEGMENT = 0x20, LAST_RAW_BLOCK = 1, BLOCK_SIZE_SHIFT = 3, HEAD = 9 };
    memcpy(out, &(uint32_t){ZSTD_MAGICNUMBER}, 4);
    out[4] = ONE_SEGMENT;
    out[5] = (char)bytes.size;
    memcpy(out + 6, &(uint32_t){(uint32_t)bytes.size << BLOCK_SIZE_SHIFT | LAST_RAW_BLOCK}, 3);
    memcpy(out + HEAD, bytes.data, bytes.size);
    return HEAD + bytes.size;
}

/* Returns a size, or a zstd error. */
static size_t compress(ki_page_writer *writer, const ki_page_body *body, char *out, size_t room) {
    ki_span bytes = body->bytes;
    if (bytes.size <= UINT8_MAX && !writer->level) /* zstd takes microseconds to save a few bytes */
        return put_raw_frame(bytes, out);
    if (writer->hasty)
        return ki_compress_hastily(writer->zstd, bytes, out, room);
    tune(writer, body);
    size_t size;
    if (!writer->level &&
        ki_compress_doubles(&writer->matcher, writer->zstd, bytes, body->doubles, out, room, &size))
        return size;
    return ZSTD_compress2(writer->zstd, out, room, bytes.data, bytes.size);
}

static void write_header(const ki_page_body *body, ki_encoding encoding, ki_span stored,
                         ki_buffer *out) {
    ki_thrift t = {.out = out};
    out->size = 0;
    ki_thrift_i32(&t, 1, body->dictionary ? KI_DICTIONARY_PAGE : KI_DATA_PAGE);
    ki_thrift_i32(&t, 2, (int64_t)body->bytes.size);
    ki_thrift_i32(&t, 3, (int64_t)stored.size);
    ki_thrift_i32(&t, 4, (int32_t)ki_crc32(0, stored.data, stored.size));
    ki_thrift_begin(&t, body->dictionary ? 7 : 5);
    ki_thrift_i32(&t, 1, (int64_t)body->values);
    ki_thrift_i32(&t, 2, body->dictionary ? KI_PLAIN : encoding);
    if (!body->dictionary) {
        ki_thrift_i32(&t, 3, KI_RLE);
        ki_thrift_i32(&t, 4, KI_RLE);
    }
    ki_thrift_end(&t);
    ki_thrift_end(&t);
}

kingest_status ki_page_add(ki_page_writer *writer, const ki_page_body *body, ki_arena *arena,
                           ki_encoded_chunk *out, kingest_error *err) {
    size_t room = ZSTD_compressBound(body->bytes.size), before = sizeof(ki_page) + LONGEST_HEADER;
    ki_page *page = ki_arena_reserve(arena, before + room);
    if (!writer->zstd)
        writer->zstd = ZSTD_createCCtx();
    if (!page || !writer->zstd)
        return ki_out_of_memory(err);
    char *stored = (char *)page + before;
    size_t size = compress(writer, body, stored, room);
    if (ZSTD_isError(size))
        return ki_fail(err, KINGEST_EINTERNAL, "zstd: %s", ZSTD_getErrorName(size));
    ki_arena_commit(arena, before + size);

    ki_buffer *header = &writer->header;
    write_header(body, out->chunk.encoding, (ki_span){stored, size}, header);
    KI_TRY(ki_buffer_check(header, err));
    *page = (ki_page){
        .bytes = {memcpy(stored - header->size, header->data, header->size), header->size + size}};
    *(out->last_page ? &out->last_page->next : &out->first_page) = page;
    out->last_page = page;
    out->chunk.size += page->bytes.size;
    out->chunk.uncompressed_size += header->size + body->bytes.size;
    if (body->dictionary)
        out->chunk.dictionary_size = (uint32_t)page->bytes.size;
    return KINGEST_OK;
}

void ki_page_writer_free(ki_page_writer *writer) {
    ZSTD_freeCCtx(writer->zstd);
    ki_double_matcher_free(&writer->matcher);
    ki_buffer_free(&writer->header);
}
