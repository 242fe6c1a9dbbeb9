#include "store/segment.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/sync.h"
#include "parquet/footer.h"

#define PIECE_PATH "%s.%zu"
#define INDEX ".index"
#define REJECTED ".rejected"

char *ki_segment_piece_path(const ki_segment *segment, size_t piece) {
    return ki_format(PIECE_PATH, segment->prefix, piece);
}

char *ki_segment_rejected_path(const ki_segment *segment) {
    return ki_format("%s" REJECTED, segment->prefix);
}

static char *index_path(const ki_segment *segment) {
    return ki_format("%s" INDEX, segment->prefix);
}

static kingest_status write_spans(int fd, struct iovec *spans, size_t count, const char *path,
                                  kingest_error *err) {
    ssize_t written = count ? writev(fd, spans, (int)count) : 0;
    /* What a short write leaves goes the plain way, which also finds the cause. */
    for (size_t i = 0, done = (size_t)KI_MAX(written, 0); i < count; i++) {
        size_t skipped = KI_MIN(done, spans[i].iov_len);
        KI_TRY(ki_write_all(fd, (char *)spans[i].iov_base + skipped, spans[i].iov_len - skipped,
                            path, err));
        done -= skipped;
    }
    return KINGEST_OK;
}

kingest_status ki_write_chunks(int fd, ki_encoded_chunk *chunks, size_t count, ki_written *written,
                               const char *path, kingest_error *err) {
    struct iovec spans[1024];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        chunks[i].chunk.offset = written->size;
        for (const ki_page *page = chunks[i].first_page; page; page = page->next) {
            ki_written_add(written, page->bytes.data, page->bytes.size);
            spans[waiting++] = (struct iovec){(void *)page->bytes.data, page->bytes.size};
            if (waiting == KI_COUNT(spans)) {
                KI_TRY(write_spans(fd, spans, waiting, path, err));
                waiting = 0;
            }
        }
    }
    return write_spans(fd, spans, waiting, path, err);
}

kingest_status ki_segment_open(ki_segment_writer *writer, ki_segment *segment, const char *staging,
                               size_t id, size_t columns, uint64_t part_size, kingest_error *err) {
    *writer = (ki_segment_writer){segment, part_size, .data = -1, .index = -1, .rejected = -1};
    for (size_t piece = 0; piece < segment->piece_count; piece++) {
        char *path = ki_segment_piece_path(segment, piece);
        kingest_status status = path ? ki_remove_tree(path, err) : ki_out_of_memory(err);
        free(path);
        KI_TRY(status);
    }
    ki_segment_free(segment);
    *segment = (ki_segment){.prefix = ki_format("%s/%zu", staging, id), .columns = columns};
    return segment->prefix ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status start_piece(ki_segment_writer *writer, kingest_error *err) {
    ki_segment *segment = writer->segment;
    KI_TRY(ki_close(&writer->data, segment->prefix, err));
    if (writer->index < 0)
        KI_TRY(ki_open_taking(index_path(segment), KI_CREATE, &writer->index, err));
    ki_piece *piece = KI_ADD(segment->pieces, segment->piece_count);
    if (!piece)
        return ki_out_of_memory(err);

    KI_TRY(ki_open_taking(ki_segment_piece_path(segment, segment->piece_count - 1), KI_CREATE,
                          &writer->data, err));
    return ki_append_to(writer->data, &piece->written, KI_PARQUET_MAGIC, KI_PARQUET_MAGIC_SIZE,
                        segment->prefix, err);
}

kingest_status ki_segment_add_group(ki_segment_writer *writer, ki_encoded_chunk *chunks,
                                    kingest_error *err) {
    ki_segment *segment = writer->segment;
    uint64_t size = 0;
    for (size_t i = 0; i < segment->columns; i++)
        size += chunks[i].chunk.size;
    const ki_piece *last = segment->pieces ? &segment->pieces[segment->piece_count - 1] : NULL;
    if (!last || last->written.size + size / 2 > writer->part_size ||
        !ki_part_has_room(last->groups + 1, segment->columns))
        KI_TRY(start_piece(writer, err));
    ki_piece *piece = &segment->pieces[segment->piece_count - 1];
    KI_TRY(ki_write_chunks(writer->data, chunks, segment->columns, &piece->written, segment->prefix,
                           err));
    piece->groups++;
    if (size > KI_MIB && !writer->passing)
        ki_start_writeback(writer->data);
    writer->scratch.size = 0;
    for (size_t i = 0; i < segment->columns; i++)
        ki_buffer_append(&writer->scratch, &chunks[i].chunk, sizeof(ki_chunk));
    KI_TRY(ki_buffer_check(&writer->scratch, err));
    return ki_write_all(writer->index, writer->scratch.data, writer->scratch.size, segment->prefix,
                        err);
}

kingest_status ki_segment_add_rejected(ki_segment_writer *writer, ki_span lines,
                                       kingest_error *err) {
    ki_segment *segment = writer->segment;
    if (lines.size && writer->rejected < 0)
        KI_TRY(
            ki_open_taking(ki_segment_rejected_path(segment), KI_CREATE, &writer->rejected, err));
    segment->rejected_size += lines.size;
    return ki_write_all(writer->rejected, lines.data, lines.size, segment->prefix, err);
}

kingest_status ki_segment_close(ki_segment_writer *writer, kingest_error *err) {
    kingest_status status = KINGEST_OK;
    int *files[] = {&writer->data, &writer->index, &writer->rejected};
    for (size_t i = 0; i < KI_COUNT(files); i++)
        if (ki_close(files[i], writer->segment->prefix, err) != KINGEST_OK)
            status = KINGEST_EDISK;
    ki_buffer_free(&writer->scratch);
    return status;
}

kingest_status ki_segment_read_chunks(const ki_segment *segment, size_t first_group, size_t groups,
                                      ki_buffer *out, kingest_error *err) {
    size_t group_size = segment->columns * sizeof(ki_chunk);
    out->size = 0;
    if (!ki_buffer_reserve(out, groups * group_size))
        return ki_out_of_memory(err);
    int index;
    KI_TRY(ki_open_taking(index_path(segment), O_RDONLY, &index, err));
    out->size = groups * group_size;
    kingest_status status =
        ki_read_at(index, out->data, out->size, first_group * group_size, segment->prefix, err);
    (void)close(index); /* read only */
    return status;
}

kingest_status ki_segment_files(const ki_segment *segment, kingest_strings *out,
                                kingest_error *err) {
    static const char *const suffixes[] = {INDEX, REJECTED, KI_SURVEY_SUFFIX};
    for (size_t i = 0; i < KI_COUNT(suffixes) && !segment->light.size; i++)
        KI_TRY(ki_strings_add(out, err, "%s%s", segment->prefix, suffixes[i]));
    for (size_t piece = 0; piece < segment->piece_count; piece++)
        KI_TRY(ki_strings_add(out, err, PIECE_PATH, segment->prefix, piece));
    return KINGEST_OK;
}

uint64_t ki_segment_size(const ki_segment *segment) {
    uint64_t size = 0;
    for (size_t piece = 0; piece < segment->piece_count; piece++)
        size += segment->pieces[piece].written.size;
    return size;
}

void ki_segment_pack(const ki_segment *segment, ki_buffer *out) {
    KI_PACK(out, segment->columns);
    KI_PACK(out, segment->rejected_size);
    KI_PACK(out, segment->light);
    ki_pack_span(out,
                 (ki_span){(const char *)segment->pieces, segment->piece_count * sizeof(ki_piece)});
}

kingest_status ki_segment_unpack(ki_packed *in, char *prefix, ki_segment *out, kingest_error *err) {
    out->prefix = prefix;
    KI_UNPACK_VALUE(in, out->columns);
    KI_UNPACK_VALUE(in, out->rejected_size);
    KI_UNPACK_VALUE(in, out->light);
    ki_span pieces = ki_unpack_span(in);
    if (!prefix || !(out->pieces = malloc(pieces.size + 1)))
        return ki_out_of_memory(err);
    memcpy(out->pieces, pieces.data, pieces.size);
    out->piece_count = pieces.size / sizeof(ki_piece);
    return KINGEST_OK;
}

void ki_segment_free(ki_segment *segment) {
    free(segment->prefix);
    free(segment->pieces);
    *segment = (ki_segment){0};
}
