#include "store/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"

bool ki_parts_have_room(const ki_parts *parts, const ki_piece *piece) {
    return parts->fd >= 0 && parts->size + piece->size <= parts->part_size &&
           ki_part_has_room(parts->footer.group_count + piece->groups, parts->footer.field_count);
}

static kingest_status end_part(ki_parts *parts, kingest_error *err) {
    if (parts->fd < 0)
        return KINGEST_OK;
    ki_buffer footer = {0};
    ki_footer_finish(&parts->footer, &footer);
    kingest_status status = ki_buffer_check(&footer, err);
    if (status == KINGEST_OK)
        status = ki_write_all(parts->fd, footer.data, footer.size, parts->folder, err);
    parts->bytes += parts->size + footer.size;
    ki_buffer_free(&footer);
    KI_TRY(status);
    return ki_close(&parts->fd, parts->folder, err);
}

kingest_status ki_parts_start(ki_parts *parts, const char *piece_path, kingest_error *err) {
    KI_TRY(end_part(parts, err));
    /* Staged parts lack their extension, so that no glob takes them for data. */
    char *path = ki_format("%s/part-%05zu", parts->folder, parts->count++);
    if (path && piece_path && rename(piece_path, path) != 0) {
        free(path);
        return ki_fail_disk(err, "move", piece_path);
    }
    KI_TRY(ki_open_taking(path, O_WRONLY | O_CREAT, &parts->fd, err));
    if (!piece_path)
        KI_TRY(
            ki_write_all(parts->fd, KI_PARQUET_MAGIC, KI_PARQUET_MAGIC_SIZE, parts->folder, err));
    off_t end = lseek(parts->fd, 0, SEEK_END);
    parts->size = (uint64_t)end;
    return end < 0 ? ki_fail_disk(err, "seek in", parts->folder) : KINGEST_OK;
}

kingest_status ki_parts_finish(ki_parts *parts, kingest_error *err) {
    if (!parts->count)
        KI_TRY(ki_parts_start(parts, NULL, err));
    return end_part(parts, err);
}

void ki_parts_free(ki_parts *parts) {
    if (parts->fd >= 0)
        (void)close(parts->fd); /* unfinished, and never published */
    ki_footer_free(&parts->footer);
}
