/* One member's rows, staged on disk. Its row groups, each typed on its own, fill "pieces": Parquet
 * files that lack only a footer. Their ki_chunk records go to an index, and bad rows to a third
 * file, so memory does not grow with the member. */
#pragma once

#include "base/files.h"
#include "base/pack.h"
#include "parquet/page.h"

/* Keeps a footer, and what it takes to write one, to some tens of MB. */
#define KI_MOST_CHUNKS_IN_A_PART (128 * KI_KIB)
#define KI_MOST_GROUPS_IN_A_PART 10000

#define KI_SURVEY_SUFFIX ".survey"

typedef struct {
    ki_written written;
    size_t groups;
} ki_piece;

/* Zero holds nothing. */
typedef struct {
    char *prefix; /* of its files' paths */
    size_t columns;
    ki_piece *pieces;
    size_t piece_count;
    uint64_t rejected_size;
    /* In place of all files, a small member's bytes in the journal beside them. */
    struct {
        uint64_t offset;
        uint32_t size;
        uint32_t crc;
    } light;
} ki_segment;

static inline bool ki_part_has_room(size_t groups, size_t columns) {
    return groups <= KI_MOST_GROUPS_IN_A_PART && groups * columns <= KI_MOST_CHUNKS_IN_A_PART;
}

typedef struct {
    ki_segment *segment;
    uint64_t part_size;
    int data;
    int index;
    int rejected;
    ki_buffer scratch;
    bool passing; /* the pieces will be redone, so with luck they never reach the disk */
} ki_segment_writer;

/* Removes what the segment held. Call ki_segment_close() whatever the result. */
kingest_status ki_segment_open(ki_segment_writer *writer, ki_segment *segment, const char *staging,
                               size_t id, size_t columns, uint64_t part_size, kingest_error *err);
kingest_status ki_segment_add_group(ki_segment_writer *writer, ki_encoded_chunk *chunks,
                                    kingest_error *err);
kingest_status ki_segment_add_rejected(ki_segment_writer *writer, ki_span lines,
                                       kingest_error *err);
kingest_status ki_segment_close(ki_segment_writer *writer, kingest_error *err);

/* Paths to free; NULL when memory runs out. */
char *ki_segment_piece_path(const ki_segment *segment, size_t piece);
char *ki_segment_rejected_path(const ki_segment *segment);
/* Replaces the contents of `out` with the ki_chunk records of those row groups. */
kingest_status ki_segment_read_chunks(const ki_segment *segment, size_t first_group, size_t groups,
                                      ki_buffer *out, kingest_error *err);
/* Adds the paths of all the files that it may have. */
kingest_status ki_segment_files(const ki_segment *segment, kingest_strings *out,
                                kingest_error *err);
uint64_t ki_segment_size(const ki_segment *segment);
void ki_segment_pack(const ki_segment *segment, ki_buffer *out);
/* Takes over `prefix`, which may be NULL if memory ran out. */
kingest_status ki_segment_unpack(ki_packed *in, char *prefix, ki_segment *out, kingest_error *err);
/* Leaves the files, which go with the staging folder. */
void ki_segment_free(ki_segment *segment);

/* Appends the chunks to the file, and sets their offsets. */
kingest_status ki_write_chunks(int fd, ki_encoded_chunk *chunks, size_t count, ki_written *written,
                               const char *path, kingest_error *err);
