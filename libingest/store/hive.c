#include "store/hive.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "store/guess.h"

/* A file name has at most 255 bytes. */
enum { LONGEST_NAME = 64, LONGEST_VALUE = 150 };

#define CUT_MARK '~'

/* Bytes beyond ASCII too, because Spark would decode them wrongly. Windows drops a last dot. */
static bool is_plain(ki_span text, size_t at, const char *punctuation) {
    char c = text.data[at];
    if (c == '.')
        return at + 1 < text.size && text.data[at + 1] != '_';
    return (uint8_t)c >= 0x80 || ki_is_letter(c) || ki_is_digit(c) || (c && strchr(punctuation, c));
}

static bool continues_character(char c) {
    return ((uint8_t)c & 0xC0) == 0x80;
}

void ki_hive_append_step(ki_buffer *trail, ki_span text) {
    ki_buffer_byte(trail, '/');
    for (size_t at = 0, start = trail->size; at < text.size; at++) {
        if (trail->size - start >= LONGEST_VALUE && !continues_character(text.data[at])) {
            ki_buffer_printf(trail, "%c%016" PRIx64, CUT_MARK, ki_hash_text(text));
            return;
        }
        if (is_plain(text, at, "-_+,@"))
            ki_buffer_byte(trail, text.data[at]);
        else
            ki_buffer_printf(trail, "%%%02X", (uint8_t)text.data[at]);
    }
}

/* With its slash. */
static ki_span step_of(const ki_hive *hive, size_t partition, size_t key) {
    ki_span trail = ki_set_key(&hive->trails, partition);
    const char *end = trail.data + trail.size;
    for (const char *start = trail.data, *next;; start = next) {
        next = memchr(start + 1, '/', (size_t)(end - start - 1));
        if (!next || !key--)
            return (ki_span){start, (size_t)((next ? next : end) - start)};
    }
}

/* Room for the longest step, and a NUL. */
typedef struct {
    char text[LONGEST_VALUE + 32];
} short_text;

static short_text value_of(ki_span step) {
    short_text value = {0};
    char *to = value.text;
    for (size_t at = 1; at < step.size; at++) {
        *to = step.data[at];
        if (*to == '%') {
            char digits[] = {step.data[at + 1], step.data[at + 2], '\0'};
            /* A NUL would end the text; any control character is as unfit for a path. */
            *to = (char)KI_MAX(1, strtol(digits, NULL, 16));
            at += 2;
        }
        to++;
    }
    return value;
}

/* Keeps the first reason. */
static kingest_status store(ki_hive_key *key, const char *why, const char *what,
                            kingest_error *err) {
    if (!key->why_stored)
        key->why_stored = ki_format("%s%s", why, what);
    return key->why_stored ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status add_label(ki_hive_key *key, ki_span step, ki_map *taken, char **label,
                                kingest_error *err) {
    short_text value = value_of(step), wanted = {"null"};
    if (step.size > 1)
        (void)snprintf(wanted.text, sizeof wanted.text, "%s%.*s", /* it fits */
                       ki_reader_stumbles(key->field.type, value.text) ? "_" : "",
                       (int)step.size - 1, step.data + 1);
    if (!(*label = ki_map_claim(taken, wanted.text)))
        return ki_out_of_memory(err);
    if (step.size == 1)
        return store(key, "pandas cannot read a null from a folder's name", "", err);
    if (strchr(wanted.text, CUT_MARK))
        return store(key, "some values are too long for a folder's name", "", err);
    if (ki_reader_misreads(key->field.type, value.text))
        return store(
            key, "some readers would get a value or its type wrong from a folder's name, as in ",
            *label, err);
    if (strcmp(*label, wanted.text) != 0)
        return store(key, "some disks ignore letter case, and only that sets apart ", wanted.text,
                     err);
    return KINGEST_OK;
}

static kingest_status label_values(ki_hive *hive, size_t index, kingest_error *err) {
    ki_hive_key *key = &hive->keys[index];
    ki_map taken = {.ignore_case = true};
    key->labels = calloc(hive->trails.count, sizeof *key->labels);
    kingest_status status = key->labels ? KINGEST_OK : ki_out_of_memory(err);
    for (size_t partition = 0; partition < hive->trails.count && !status; partition++) {
        ki_span step = step_of(hive, partition, index);
        size_t number = ki_set_add(&key->values, step);
        if (number == KI_NOT_IN_SET)
            status = ki_out_of_memory(err);
        else if (!key->labels[number])
            status = add_label(key, step, &taken, &key->labels[number], err);
    }
    ki_map_free(&taken);
    return status;
}

/* No reader decodes names, and some skip a folder that starts with _ or a dot. */
static void append_plain_name(ki_buffer *out, const char *name) {
    ki_span text = ki_span_of(name + strspn(name, "_."));
    text.size = ki_utf8_valid_length(text.data, KI_MIN(text.size, LONGEST_NAME));
    for (size_t at = 0; at < text.size; at++) {
        bool plain = is_plain(text, at, "-_ ");
        if (plain || at)
            ki_buffer_byte(out, plain ? text.data[at] : '_');
    }
    if (!out->size || out->data[0] == '_' || out->data[0] == '.') {
        out->size = 0;
        ki_buffer_text(out, "key");
    }
}

/* Readers take a folder's name for a column, so it must be none of `names`. */
static kingest_status claim(ki_buffer *name, const char *suffix, ki_map *names, char **out,
                            kingest_error *err) {
    ki_buffer_text(name, suffix);
    const char *wanted = ki_buffer_string(name);
    *out = name->failed ? NULL : ki_map_claim(names, wanted);
    return *out ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status plan_keys(ki_hive *hive, size_t field_count, ki_map *names, ki_buffer *name,
                                kingest_error *err) {
    for (size_t i = 0; i < hive->key_count; i++) {
        ki_hive_key *key = &hive->keys[i];
        name->size = 0;
        append_plain_name(name, key->field.name);
        if (strcmp(ki_buffer_string(name), key->field.name) != 0)
            KI_TRY(store(key, "not every reader takes that name from a folder", "", err));
        KI_TRY(label_values(hive, i, err));
        if (field_count == 1)
            KI_TRY(store(key, "a file needs at least one column", "", err));
        field_count -= !key->why_stored;
        if (key->why_stored)
            KI_TRY(claim(name, "_part", names, &key->name, err));
        else if (!(key->name = strdup(key->field.name)))
            return ki_out_of_memory(err);
    }
    return KINGEST_OK;
}

kingest_status ki_hive_plan(ki_hive *hive, const ki_field *fields, size_t field_count,
                            const size_t *keys, size_t key_count, bool buckets,
                            kingest_error *err) {
    ki_map names = {.ignore_case = true};
    ki_buffer name = {0};
    hive->keys = calloc(key_count, sizeof *hive->keys);
    kingest_status status = hive->keys ? KINGEST_OK : ki_out_of_memory(err);
    for (size_t i = 0; i < field_count && !status; i++) {
        size_t *uses = ki_map_at(&names, fields[i].name);
        if (uses)
            *uses = 1;
        else
            status = ki_out_of_memory(err);
    }
    if (!status && buckets) {
        append_plain_name(&name, key_count == 1 ? fields[keys[0]].name : "key");
        status = claim(&name, "_bucket", &names, &hive->bucket_name, err);
    } else if (!status) {
        hive->key_count = key_count;
        for (size_t i = 0; i < key_count; i++)
            hive->keys[i] = (ki_hive_key){.field = fields[keys[i]], .position = keys[i]};
        status = plan_keys(hive, field_count, &names, &name, err);
    }
    ki_buffer_free(&name);
    ki_map_free(&names);
    return status;
}

bool ki_hive_stores(const ki_hive *hive, size_t position) {
    for (size_t i = 0; i < hive->key_count; i++)
        if (hive->keys[i].position == position)
            return hive->keys[i].why_stored != NULL;
    return true;
}

void ki_hive_append_folder(const ki_hive *hive, size_t partition, ki_buffer *path) {
    if (hive->bucket_name)
        ki_buffer_printf(path, "/%s=%zu", hive->bucket_name, partition);
    for (size_t i = 0; i < hive->key_count; i++) {
        const ki_hive_key *key = &hive->keys[i];
        size_t number = ki_set_find(&key->values, step_of(hive, partition, i));
        ki_buffer_printf(path, "/%s=%s", key->name, key->labels[number]);
    }
}

void ki_hive_append_hint(const ki_hive *hive, size_t partition, ki_buffer *json) {
    size_t start = json->size;
    for (size_t i = 0; i < hive->key_count; i++) {
        const ki_hive_key *key = &hive->keys[i];
        if (key->why_stored)
            continue;
        ki_buffer_text(json, json->size == start ? "{\"keys\":[{\"name\":" : ",{\"name\":");
        ki_append_quoted(json, ki_span_of(key->field.name));
        ki_buffer_printf(json, ",\"position\":%zu,\"type\":\"%s\",\"value\":", key->position,
                         ki_type_name(key->field.type));
        short_text value = value_of(step_of(hive, partition, i));
        ki_append_quoted(json, ki_span_of(value.text));
        ki_buffer_byte(json, '}');
    }
    if (json->size > start)
        ki_buffer_text(json, "]}");
}

void ki_hive_free(ki_hive *hive) {
    for (size_t i = 0; i < hive->key_count; i++) {
        ki_hive_key *key = &hive->keys[i];
        for (size_t k = 0; k < key->values.count; k++)
            free(key->labels[k]);
        free(key->labels);
        ki_set_free(&key->values);
        free(key->name);
        free(key->why_stored);
    }
    free(hive->keys);
    free(hive->bucket_name);
    ki_set_free(&hive->trails);
}
