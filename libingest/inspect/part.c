#include "inspect/part.h"

#include <cJSON.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "column/moment.h"
#include "column/number.h"

static const char *text_of(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? text : "";
}

/* The hint lists its columns in their order. */
static void mark_categories(ki_metadata *metadata) {
    cJSON *hint = cJSON_ParseWithLength(metadata->pandas_hint.data, metadata->pandas_hint.size);
    const cJSON *listed = cJSON_GetArrayItem(cJSON_GetObjectItem(hint, "columns"), 0);
    for (size_t i = 0; i < metadata->field_count && listed; i++) {
        ki_field *field = &metadata->fields[i];
        if (strcmp(field->name, text_of(listed, "name")) != 0)
            continue;
        if (field->type == KI_STRING && strcmp(text_of(listed, "pandas_type"), "categorical") == 0)
            field->type = KI_CATEGORY;
        listed = listed->next;
    }
    cJSON_Delete(hint);
}

static bool parse_key(ki_type type, ki_column_source *source) {
    ki_number number;
    ki_moment moment;
    if (type == KI_DATE)
        return ki_moment_parse(source->text, &moment) &&
               ki_moment_days(&moment, false, &source->value.integer);
    if (ki_type_is_integer(type))
        return ki_number_parse(source->text, '.', &number) &&
               ki_number_to_integer(&number, &source->value.integer);
    return ki_type_is_text(type) && source->text.size;
}

/* Copies text of the hint, for which there is room. */
static const char *keep(ki_part_file *part, const char *text) {
    const char *copy = part->key_texts.data + part->key_texts.size;
    ki_buffer_append(&part->key_texts, text, strlen(text) + 1);
    return copy;
}

static bool place_key(ki_part_file *part, const cJSON *key) {
    double position = cJSON_GetNumberValue(cJSON_GetObjectItem(key, "position"));
    if (!(position >= 0 && position < (double)part->column_count))
        return false;
    ki_field *column = &part->columns[(size_t)position];
    ki_column_source *source = &part->sources[(size_t)position];
    if (source->in_path || !ki_type_parse(ki_span_of(text_of(key, "type")), &column->type))
        return false;
    column->name = keep(part, text_of(key, "name"));
    *source = (ki_column_source){true, .text = ki_span_of(keep(part, text_of(key, "value")))};
    return parse_key(column->type, source);
}

static kingest_status place_columns(ki_part_file *part, const cJSON *keys, kingest_error *err) {
    const ki_metadata *metadata = &part->metadata;
    part->column_count = metadata->field_count + (size_t)cJSON_GetArraySize(keys);
    part->columns = calloc(part->column_count, sizeof *part->columns);
    part->sources = calloc(part->column_count, sizeof *part->sources);
    if (!ki_buffer_reserve(&part->key_texts, metadata->own_hint.size) || !part->columns ||
        !part->sources)
        return ki_out_of_memory(err);
    bool sound = keys || !metadata->own_hint.size;
    for (const cJSON *key = cJSON_GetArrayItem(keys, 0); key && sound; key = key->next)
        sound = place_key(part, key);
    if (!sound)
        return ki_fail(err, KINGEST_EDATA, "cannot read the partition keys of %s", part->path);
    for (size_t i = 0, field = 0; i < part->column_count; i++) {
        if (!part->sources[i].in_path) {
            part->sources[i].field = field;
            part->columns[i] = metadata->fields[field++];
        }
    }
    return KINGEST_OK;
}

static kingest_status load(ki_part_file *part, kingest_error *err) {
    ki_metadata *metadata = &part->metadata;
    /* Without O_NONBLOCK, a named pipe would wait for a writer. */
    KI_TRY(ki_open_taking(strdup(part->path), O_RDONLY | O_NONBLOCK, &part->fd, err));
    KI_TRY(ki_metadata_read(metadata, part->fd, part->path, err));
    mark_categories(metadata);
    cJSON *hint = cJSON_ParseWithLength(metadata->own_hint.data, metadata->own_hint.size);
    kingest_status status = place_columns(part, cJSON_GetObjectItem(hint, "keys"), err);
    cJSON_Delete(hint);
    return status;
}

static kingest_status match(const ki_part_file *part, const ki_part_file *first,
                            kingest_error *err) {
    bool same = part->column_count == first->column_count;
    for (size_t i = 0; same && i < part->column_count; i++) {
        const ki_field *a = &part->columns[i], *b = &first->columns[i];
        same = a->type == b->type && a->utc == b->utc && strcmp(a->name, b->name) == 0;
    }
    return same ? KINGEST_OK
                : ki_fail(err, KINGEST_EDATA, "%s has other columns than %s. Move one of them away",
                          part->path, first->path);
}

kingest_status ki_part_file_open(char *path, const ki_part_file *first, ki_part_file **part,
                                 kingest_error *err) {
    *part = path ? malloc(sizeof **part) : NULL;
    if (!*part) {
        free(path);
        return ki_out_of_memory(err);
    }
    **part = (ki_part_file){path, .fd = -1, .users = 1};
    kingest_status status = load(*part, err);
    if (status == KINGEST_OK && first)
        status = match(*part, first, err);
    if (status != KINGEST_OK) {
        ki_part_file_release(*part);
        *part = NULL;
    }
    return status;
}

void ki_part_file_release(ki_part_file *part) {
    if (!part || --part->users)
        return;
    if (part->fd >= 0)
        (void)close(part->fd); /* read only */
    ki_metadata_free(&part->metadata);
    ki_buffer_free(&part->key_texts);
    free(part->columns);
    free(part->sources);
    free(part->path);
    free(part);
}

kingest_status ki_part_file_next(ki_part_file *part, ki_row_group *group, kingest_error *err) {
    ki_metadata *metadata = &part->metadata;
    part->users++;
    ki_part_file_release(group->part);
    group->part = part;
    group->number = part->groups_done++;
    ki_chunk *chunks =
        (ki_chunk *)ki_buffer_reserve(&group->chunks, metadata->field_count * sizeof *chunks);
    if (!chunks)
        return ki_out_of_memory(err);
    KI_TRY(ki_metadata_next_group(metadata, chunks, err));
    group->rows = chunks->rows;
    group->bytes = metadata->next_offset - chunks->offset;
    return KINGEST_OK;
}

static const ki_chunk *chunk_of(const ki_row_group *group, const ki_column_source *source) {
    return (const ki_chunk *)group->chunks.data + source->field;
}

bool ki_row_group_has_nulls(const ki_row_group *group, size_t column) {
    const ki_column_source *source = &group->part->sources[column];
    return !source->in_path && chunk_of(group, source)->nulls;
}

void ki_row_group_free(ki_row_group *group) {
    ki_part_file_release(group->part);
    ki_buffer_free(&group->chunks);
    *group = (ki_row_group){0};
}

static kingest_status blame(const ki_column_reader *reader, kingest_status status,
                            kingest_error *err) {
    const ki_part_file *part = reader->group->part;
    if (status == KINGEST_EDATA)
        ki_error_set(
            err, status, "%s is damaged: in column %s of row group %zu, %s. " KI_DAMAGE_REMEDY,
            part->path, part->columns[reader->column].name, reader->group->number, err->message);
    return status;
}

kingest_status ki_column_start(ki_column_reader *reader, ki_unpacker *unpacker,
                               const ki_row_group *group, size_t column, kingest_error *err) {
    const ki_part_file *part = group->part;
    const ki_column_source *source = &part->sources[column];
    reader->group = group;
    reader->column = column;
    if (!source->in_path) {
        ki_chunk_home home = {.fd = part->fd, .path = part->path};
        return blame(reader,
                     ki_chunk_start(&reader->cursor, unpacker, chunk_of(group, source), home, err),
                     err);
    }
    ki_type type = part->columns[column].type;
    ki_items entry = ki_type_is_text(type) ? (ki_items){.texts = &source->text}
                                           : (ki_items){.values = &source->value};
    ki_chunk_start_constant(&reader->cursor, unpacker, type, entry, group->rows);
    return KINGEST_OK;
}

kingest_status ki_column_turn_page(ki_column_reader *reader, kingest_error *err) {
    return blame(reader, ki_chunk_turn_page(&reader->cursor, err), err);
}

kingest_status ki_column_read(ki_column_reader *reader, size_t most, ki_slice *out,
                              kingest_error *err) {
    ki_chunk_cursor *cursor = &reader->cursor;
    KI_TRY(ki_column_turn_page(reader, err));
    return blame(reader, ki_chunk_read(cursor, KI_MIN(most, cursor->page_rows), out, err), err);
}
