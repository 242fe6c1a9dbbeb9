#include "store/spill.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "parquet/hasty.h"
#include "store/segment.h"

typedef struct {
    uint64_t stored_size;
    uint64_t rows; /* of the block that it starts, or 0 */
} frame_header;

/* Then come the bitmap, if it needs one, the values or offsets, and the text, each padded. */
typedef struct {
    uint32_t count;
    uint32_t width;
    ki_value min;
} vector_header;

typedef struct {
    size_t start;
    size_t at;
    uint32_t rows;
} cursor;

static size_t padded(size_t size) {
    return (size + 3) & ~(size_t)3;
}

static size_t bitmap_size(const ki_vector *vector) {
    return vector->count && vector->count < vector->rows ? (vector->rows + 7) / 8 : 0;
}

static size_t values_size(const ki_vector *vector) {
    return ki_type_is_text(vector->type) ? (vector->count + 1) * sizeof(uint32_t)
                                         : (size_t)vector->count * vector->width;
}

static void put(ki_buffer *out, const void *bytes, size_t size) {
    char *to = size ? ki_buffer_reserve(out, padded(size)) : NULL;
    if (to) {
        memset(mempcpy(to, bytes, size), 0, 4);
        out->size += padded(size);
    }
}

static void put_vector(ki_buffer *out, const ki_vector *vector) {
    bool text = ki_type_is_text(vector->type);
    vector_header header = {vector->count, vector->width, text ? (ki_value){0} : vector->min};
    put(out, &header, sizeof header);
    put(out, vector->valid, bitmap_size(vector));
    put(out, vector->values, values_size(vector));
    if (text)
        put(out, vector->text, ki_vector_text_size(vector));
}

kingest_status ki_spill_pack(ki_spiller *spiller, const ki_vector *vectors, size_t count,
                             size_t stride, ki_arena *arena, ki_spill_block *block,
                             kingest_error *err) {
    ki_buffer *plain = &spiller->frame;
    plain->size = 0;
    for (size_t i = 0; i < count; i++)
        put_vector(plain, &vectors[i * stride]);
    size_t room = ZSTD_compressBound(plain->size), before = sizeof(ki_page) + sizeof(frame_header);
    ki_page *page = ki_arena_reserve(arena, before + room);
    if (!spiller->packer)
        spiller->packer = ZSTD_createCCtx();
    if (plain->failed || !page || !spiller->packer)
        return ki_out_of_memory(err);
    frame_header *header = (frame_header *)(page + 1);
    size_t size =
        ki_compress_hastily(spiller->packer, (ki_span){plain->data, plain->size}, header + 1, room);
    if (ZSTD_isError(size))
        return ki_fail(err, KINGEST_EINTERNAL, "zstd: %s", ZSTD_getErrorName(size));
    ki_arena_commit(arena, before + size);
    *header = (frame_header){size, block->rows ? 0 : vectors->rows};
    *page = (ki_page){.bytes = {(const char *)header, sizeof *header + size}};
    ki_encoded_chunk *frames = &block->frames;
    *(frames->last_page ? &frames->last_page->next : &frames->first_page) = page;
    frames->last_page = page;
    frames->chunk.size += page->bytes.size;
    block->rows = vectors->rows;
    block->size += plain->size;
    return KINGEST_OK;
}

kingest_status ki_spill_append(ki_spill *spill, ki_spill_block *block, kingest_error *err) {
    int fd;
    int flags = spill->blocks ? O_WRONLY | O_APPEND : KI_CREATE;
    KI_TRY(ki_open_taking(strdup(spill->path), flags, &fd, err));
    spill->rows += block->rows;
    spill->size += block->size;
    spill->blocks++;
    kingest_status status =
        ki_write_chunks(fd, &block->frames, 1, &spill->stored, spill->path, err);
    return ki_close(&fd, spill->path, err) == KINGEST_OK ? status : KINGEST_EDISK;
}

static kingest_status load_frames(ki_spiller *spiller, const ki_spill *spill, int fd,
                                  kingest_error *err) {
    ki_buffer *loaded = &spiller->loaded;
    size_t rows = 0;
    ki_written read = {0};
    while (read.size < spill->stored.size) {
        frame_header header;
        KI_TRY(ki_read_at(fd, &header, sizeof header, read.size, spill->path, err));
        ki_written_add(&read, &header, sizeof header);
        if (header.stored_size > spill->stored.size)
            return ki_fail_changed(err, spill->path);
        char *stored = ki_buffer_reserve(&spiller->frame, header.stored_size);
        if (!stored)
            return ki_out_of_memory(err);
        KI_TRY(ki_read_at(fd, stored, header.stored_size, read.size, spill->path, err));
        ki_written_add(&read, stored, header.stored_size);
        size_t size = ZSTD_decompressDCtx(spiller->unpacker, loaded->data + loaded->size,
                                          spill->size - loaded->size, stored, header.stored_size);
        if (ZSTD_isError(size))
            return ki_fail_changed(err, spill->path);
        if (header.rows)
            ki_buffer_append(&spiller->cursors,
                             &(cursor){loaded->size, loaded->size, (uint32_t)header.rows},
                             sizeof(cursor));
        loaded->size += size;
        rows += header.rows;
    }
    KI_TRY(ki_buffer_check(&spiller->cursors, err));
    return read.crc == spill->stored.crc && rows == spill->rows && loaded->size == spill->size
               ? KINGEST_OK
               : ki_fail_changed(err, spill->path);
}

kingest_status ki_spill_load(ki_spiller *spiller, const ki_spill *spill, kingest_error *err) {
    spiller->loaded.size = spiller->cursors.size = spiller->frame.size = 0;
    if (!spiller->unpacker)
        spiller->unpacker = ZSTD_createDCtx();
    if (!spiller->unpacker || !ki_buffer_reserve(&spiller->loaded, spill->size) ||
        !ki_buffer_reserve(&spiller->vectors, spill->blocks * sizeof(ki_vector)))
        return ki_out_of_memory(err);
    int fd;
    KI_TRY(ki_open_taking(strdup(spill->path), O_RDONLY, &fd, err));
    kingest_status status = load_frames(spiller, spill, fd, err);
    (void)close(fd); /* read only */
    return status == KINGEST_OK ? ki_remove_tree(spill->path, err) : status;
}

void ki_spill_rewind(ki_spiller *spiller) {
    cursor *cursors = (cursor *)spiller->cursors.data;
    for (size_t i = 0; i < spiller->cursors.size / sizeof *cursors; i++)
        cursors[i].at = cursors[i].start;
}

static const char *take(const ki_spiller *spiller, cursor *from, size_t size) {
    const char *bytes = spiller->loaded.data + from->at;
    from->at += padded(size);
    return size ? bytes : NULL;
}

ki_column ki_spill_next(ki_spiller *spiller, ki_type type) {
    cursor *cursors = (cursor *)spiller->cursors.data;
    ki_vector *vectors = (ki_vector *)spiller->vectors.data;
    size_t count = spiller->cursors.size / sizeof *cursors;
    for (size_t i = 0; i < count; i++) {
        vector_header header;
        memcpy(&header, take(spiller, &cursors[i], sizeof header), sizeof header);
        ki_vector *v = &vectors[i];
        *v = (ki_vector){cursors[i].rows, header.count, type, header.width, .min = header.min};
        v->valid = (const uint8_t *)take(spiller, &cursors[i], bitmap_size(v));
        v->values = take(spiller, &cursors[i], values_size(v));
        if (ki_type_is_text(type))
            v->text = take(spiller, &cursors[i], ki_vector_text_size(v));
    }
    return ki_column_of(vectors, count, type);
}

void ki_spiller_free(ki_spiller *spiller) {
    ZSTD_freeCCtx(spiller->packer);
    ZSTD_freeDCtx(spiller->unpacker);
    ki_buffer *buffers[] = {&spiller->frame, &spiller->loaded, &spiller->cursors,
                            &spiller->vectors};
    for (size_t i = 0; i < KI_COUNT(buffers); i++)
        ki_buffer_free(buffers[i]);
}
