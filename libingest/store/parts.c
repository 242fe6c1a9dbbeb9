#include "store/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/sync.h"

bool ki_parts_have_room(const ki_parts *parts, size_t partition, uint64_t size, size_t groups) {
    const ki_footer *footer = &parts->footer;
    return parts->fd >= 0 && parts->partition == partition &&
           (parts->part_size == KI_ANY_SIZE ||
            (parts->written.size + size <= parts->part_size &&
             ki_part_has_room(footer->group_count + groups, footer->field_count)));
}

kingest_status ki_parts_end(ki_parts *parts, kingest_error *err) {
    if (parts->fd < 0)
        return KINGEST_OK;
    ki_buffer *footer = &parts->scratch;
    footer->size = 0;
    ki_hive_append_hint(parts->hive, parts->partition, &parts->footer.own_hint);
    ki_footer_finish(&parts->footer, footer);
    KI_TRY(ki_buffer_check(footer, err));
    KI_TRY(ki_append_to(parts->fd, &parts->written, footer->data, footer->size, parts->path.data,
                        err));
    parts->bytes += parts->written.size;
    ki_ledger_entry *entry = KI_ADD(parts->checksums->entries, parts->checksums->count);
    if (!entry)
        return ki_out_of_memory(err);
    *entry = (ki_ledger_entry){ki_fingerprint(parts->files->items[parts->files->count - 1]),
                               .size = parts->written.size, .checksum = parts->written.crc};
    return ki_close(&parts->fd, parts->path.data, err);
}

static kingest_status name_part(ki_parts *parts, kingest_error *err) {
    ki_buffer *path = &parts->path;
    size_t number = parts->counts[parts->partition]++;
    if (number == KI_MOST_PARTS)
        return ki_fail(err, KINGEST_EUSAGE,
                       "a folder would have over %d parts. Give a larger --part-size",
                       KI_MOST_PARTS);
    path->size = 0;
    ki_buffer_text(path, parts->root);
    ki_hive_append_folder(parts->hive, parts->partition, path);
    const char *folder = ki_buffer_string(path);
    if (!number && !path->failed)
        KI_TRY(ki_make_folders(folder, 0777, err));
    /* Staged parts lack their extension, so that no glob takes them for data. */
    ki_buffer_printf(path, "/part-%05zu", number);
    const char *name = ki_buffer_string(path);
    KI_TRY(ki_buffer_check(path, err));
    return ki_strings_add(parts->files, err, "%s.parquet", name + strlen(parts->root) + 1);
}

kingest_status ki_parts_start(ki_parts *parts, size_t partition, const ki_piece *piece,
                              const char *piece_path, kingest_error *err) {
    KI_TRY(ki_parts_end(parts, err));
    parts->partition = partition;
    KI_TRY(name_part(parts, err));
    const char *path = parts->path.data;
    if (piece && rename(piece_path, path) != 0)
        return ki_fail_disk(err, "move", piece_path);
    KI_TRY(ki_open_taking(strdup(path), O_WRONLY | (piece ? O_APPEND : O_CREAT | O_EXCL),
                          &parts->fd, err));
    parts->written = piece ? piece->written : (ki_written){0};
    return piece ? KINGEST_OK
                 : ki_append_to(parts->fd, &parts->written, KI_PARQUET_MAGIC, KI_PARQUET_MAGIC_SIZE,
                                path, err);
}

kingest_status ki_parts_add_group(ki_parts *parts, ki_encoded_chunk *chunks, int from,
                                  kingest_error *err) {
    const char *path = parts->path.data;
    size_t count = parts->footer.field_count;
    uint64_t before = parts->written.size;
    for (size_t i = 0; i < count;) {
        uint64_t start = chunks[i].chunk.offset, size = 0;
        for (; i < count && !chunks[i].first_page && chunks[i].chunk.offset == start + size; i++) {
            chunks[i].chunk.offset = parts->written.size + size;
            size += chunks[i].chunk.size;
        }
        KI_TRY(ki_copy_range(from, start, size, parts->fd, &parts->written, path, err));
        size_t first = i;
        while (i < count && chunks[i].first_page)
            i++;
        KI_TRY(ki_write_chunks(parts->fd, chunks + first, i - first, &parts->written, path, err));
    }
    if (parts->written.size - before >= KI_MIB)
        ki_start_writeback(parts->fd);
    parts->scratch.size = 0;
    for (size_t i = 0; i < count; i++)
        ki_buffer_append(&parts->scratch, &chunks[i].chunk, sizeof(ki_chunk));
    KI_TRY(ki_buffer_check(&parts->scratch, err));
    ki_footer_add_group(&parts->footer, (const ki_chunk *)parts->scratch.data);
    return KINGEST_OK;
}

void ki_parts_free(ki_parts *parts) {
    if (parts->fd >= 0)
        (void)close(parts->fd); /* unfinished, and never published */
    ki_footer_free(&parts->footer);
    ki_buffer_free(&parts->path);
    ki_buffer_free(&parts->scratch);
}
