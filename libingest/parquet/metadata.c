#include "parquet/metadata.h"

#include <stdlib.h>

#include "base/crc.h"
#include "base/files.h"

/* What stands before and after the footer's Thrift. */
typedef struct {
    uint32_t crc;
    uint32_t groups_size;
} preamble;

typedef struct {
    uint32_t size;
    char magic[KI_PARQUET_MAGIC_SIZE];
} trailer;

static kingest_status damaged(const ki_metadata *m, const char *how, kingest_error *err) {
    return ki_fail(err, KINGEST_EDATA, "%s is damaged: %s. " KI_DAMAGE_REMEDY, m->path, how);
}

static kingest_status foreign(const ki_metadata *m, kingest_error *err) {
    return ki_fail(err, KINGEST_EDATA,
                   "%s is not a Parquet file that kingest wrote, and kingest reads no others. "
                   "Use pandas, Polars or DuckDB",
                   m->path);
}

static kingest_status find_footer(ki_metadata *m, int fd, size_t *size, kingest_error *err) {
    struct stat info;
    char start[KI_PARQUET_MAGIC_SIZE];
    trailer end;
    if (fstat(fd, &info) != 0)
        return ki_fail_disk(err, "read", m->path);
    m->file_size = (uint64_t)info.st_size;
    if (m->file_size < sizeof start + sizeof(preamble) + sizeof end)
        return damaged(m, "it is too short to be a Parquet file", err);
    KI_TRY(ki_read_at(fd, start, sizeof start, 0, m->path, err));
    KI_TRY(ki_read_at(fd, &end, sizeof end, m->file_size - sizeof end, m->path, err));
    bool starts = memcmp(start, KI_PARQUET_MAGIC, sizeof start) == 0;
    bool ends = memcmp(end.magic, KI_PARQUET_MAGIC, sizeof end.magic) == 0;
    if (!starts && !ends)
        return foreign(m, err);
    if (!starts || !ends)
        return damaged(m, starts ? "its end is cut off or changed" : "its start is changed", err);
    *size = sizeof(preamble) + end.size;
    if (*size > m->file_size - sizeof end + sizeof start) /* another's may start after the magic */
        return damaged(m, "the length of its footer is wrong", err);
    if (*size > m->file_size - sizeof end - sizeof start)
        return foreign(m, err);
    m->next_offset = sizeof start;
    m->pages_end = m->file_size - sizeof end - *size;
    return KINGEST_OK;
}

static kingest_status load_footer(ki_metadata *m, int fd, preamble *before, ki_bytes *out,
                                  kingest_error *err) {
    static const char signature[] = "kingest version";
    size_t size = 0;
    KI_TRY(find_footer(m, fd, &size, err));
    uint8_t *bytes = (uint8_t *)ki_buffer_reserve(&m->bytes, size);
    if (!bytes)
        return ki_out_of_memory(err);
    KI_TRY(ki_read_at(fd, bytes, size, m->pages_end, m->path, err));
    memcpy(before, bytes, sizeof *before);
    *out = (ki_bytes){bytes + sizeof *before, bytes + size, false};
    if (ki_crc32(0, bytes + sizeof before->crc, size - sizeof before->crc) == before->crc)
        return KINGEST_OK;
    return memmem(bytes, size, signature, sizeof signature - 1)
               ? damaged(m, "its footer fails its CRC", err)
               : foreign(m, err);
}

/* False when memory runs out. */
static bool read_field(ki_thrift_reader *r, ki_field *field) {
    ki_thrift_enter(r, 0);
    int64_t physical = ki_thrift_get_i32(r, 1);
    ki_span name = ki_thrift_get_binary(r, 4);
    int64_t converted = ki_thrift_get_i32(r, 6);
    while (field->type < KI_TYPE_COUNT && (ki_parquet_types[field->type].physical != physical ||
                                           ki_parquet_types[field->type].converted != converted))
        field->type++;
    r->in.failed |= field->type == KI_TYPE_COUNT;
    if (field->type == KI_TIMESTAMP && ki_thrift_enter(r, 10)) {
        r->in.failed |= !ki_thrift_enter(r, ki_parquet_types[KI_TIMESTAMP].logical);
        field->utc = ki_thrift_get_bool(r, 1);
        ki_thrift_leave(r);
        ki_thrift_leave(r);
    }
    ki_thrift_leave(r);
    return (field->name = strndup(name.data, name.size)) != NULL;
}

static bool read_schema(ki_metadata *m, ki_thrift_reader *r) {
    size_t count = ki_thrift_get_list(r, 2);
    r->in.failed |= count < 2;
    if (ki_thrift_enter(r, 0)) /* the root */
        ki_thrift_leave(r);
    while (m->field_count + 1 < count && !r->in.failed) {
        ki_field *field = KI_ADD(m->fields, m->field_count);
        if (!field || !read_field(r, field))
            return false;
    }
    return true;
}

static void read_hints(ki_metadata *m, ki_thrift_reader *r) {
    for (size_t left = ki_thrift_get_list(r, 5); left && ki_thrift_enter(r, 0); left--) {
        ki_span key = ki_thrift_get_binary(r, 1), value = ki_thrift_get_binary(r, 2);
        if (ki_span_equal(key, ki_span_of("pandas")))
            m->pandas_hint = value;
        else if (ki_span_equal(key, ki_span_of("kingest")))
            m->own_hint = value;
        ki_thrift_leave(r);
    }
}

/* The chunks fill the file up to the footer, so no byte of it escapes a check. */
static kingest_status check_progress(const ki_metadata *m, bool failed, kingest_error *err) {
    if (failed || m->groups.in.failed)
        return damaged(m, "its footer cannot be decoded", err);
    if (!m->groups_left && m->rows_done != m->rows)
        return damaged(m, "its footer miscounts the rows", err);
    if (m->next_offset > m->pages_end || (!m->groups_left && m->next_offset < m->pages_end))
        return damaged(m, "it is not as long as its footer says", err);
    return KINGEST_OK;
}

kingest_status ki_metadata_read(ki_metadata *metadata, int fd, const char *path,
                                kingest_error *err) {
    *metadata = (ki_metadata){.path = path};
    ki_thrift_reader r = {0};
    preamble before;
    KI_TRY(load_footer(metadata, fd, &before, &r.in, err));
    if (!read_schema(metadata, &r))
        return ki_out_of_memory(err);
    metadata->rows = (uint64_t)ki_thrift_get_i64(&r, 3);
    metadata->groups_left = ki_thrift_get_list(&r, 4);
    const uint8_t *groups = ki_bytes_take(&r.in, before.groups_size);
    metadata->groups.in = (ki_bytes){groups, r.in.at, !groups};
    read_hints(metadata, &r);
    return check_progress(metadata, r.in.failed, err);
}

static void read_chunk(ki_metadata *m, ki_type type, ki_chunk *chunk) {
    ki_thrift_reader *r = &m->groups;
    *chunk = (ki_chunk){.type = type, .offset = m->next_offset};
    r->in.failed |= !ki_thrift_enter(r, 0) || !ki_thrift_enter(r, 3);
    for (size_t left = ki_thrift_get_list(r, 2); left; left--) /* that of the values is last */
        chunk->encoding = (ki_encoding)ki_thrift_get_i32(r, 0);
    uint64_t rows = (uint64_t)ki_thrift_get_i64(r, 5);
    chunk->size = (uint64_t)ki_thrift_get_i64(r, 7);
    r->in.failed |= !ki_thrift_enter(r, 12);
    uint64_t nulls = (uint64_t)ki_thrift_get_i64(r, 3);
    for (int open = 3; open; open--)
        ki_thrift_leave(r);
    r->in.failed |= !rows || rows > INT32_MAX || nulls > rows || chunk->size > m->file_size;
    chunk->rows = (uint32_t)rows;
    chunk->nulls = (uint32_t)nulls;
    m->next_offset += chunk->size;
}

kingest_status ki_metadata_next_group(ki_metadata *metadata, ki_chunk *chunks, kingest_error *err) {
    ki_thrift_reader *r = &metadata->groups;
    r->in.failed |= !ki_thrift_enter(r, 0) || ki_thrift_get_list(r, 1) != metadata->field_count;
    for (size_t i = 0; i < metadata->field_count && !r->in.failed; i++) {
        read_chunk(metadata, metadata->fields[i].type, &chunks[i]);
        r->in.failed |= chunks[i].rows != chunks[0].rows;
    }
    ki_thrift_leave(r);
    metadata->groups_left--;
    metadata->rows_done += r->in.failed ? 0 : chunks[0].rows;
    return check_progress(metadata, false, err);
}

void ki_metadata_free(ki_metadata *metadata) {
    for (size_t i = 0; i < metadata->field_count; i++)
        free((char *)metadata->fields[i].name);
    free(metadata->fields);
    ki_buffer_free(&metadata->bytes);
}
