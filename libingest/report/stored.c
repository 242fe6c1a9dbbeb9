#include "report/stored.h"

#include <stdlib.h>

#include "base/files.h"
#include "schema/file.h"

/* Where an object of one level is being scanned. */
typedef struct {
    const char *key;   /* of its list */
    const char *start; /* or NULL between objects */
    size_t marked_start;
} piece;

typedef struct {
    ki_buffer marked; /* the text so far, with bare words made strings and pieces taken out */
    piece pieces[KI_STORED_LEVELS];
    ki_stored_visit *visit;
    void *user;
    kingest_status visited; /* waits, because an unknown version is the better explanation */
    bool unparsed;          /* some piece; if the rest parses, for want of memory */
    kingest_error *err;
} reader;

const char *ki_stored_text(const cJSON *item) {
    const char *text = cJSON_GetStringValue(item);
    return text ? text + (*text == KI_BARE) : NULL;
}

static const char *copy_string(const char *start, ki_buffer *out) {
    const char *end = start + 1;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    end += *end != '\0';
    ki_buffer_append(out, start, (size_t)(end - start));
    return end;
}

static const char *mark_word(const char *start, ki_buffer *out) {
    const char *end = start;
    while (ki_is_digit(*end) || ki_is_letter(*end) || *end == '.' || *end == '-' || *end == '+')
        end++;
    char *to = ki_buffer_reserve(out, (size_t)(end - start) + 3);
    if (to) {
        *(char *)mempcpy(mempcpy(to, (char[]){'"', KI_BARE}, 2), start, (size_t)(end - start)) =
            '"';
        out->size += (size_t)(end - start) + 3;
    }
    return end;
}

/* One that does not parse stays, for the parse of the rest to fail on. */
static void take_piece(reader *r, ki_stored_level level, const char *end) {
    piece *p = &r->pieces[level];
    const char *marked = ki_buffer_string(&r->marked);
    cJSON *object = r->marked.failed ? NULL : cJSON_Parse(marked + p->marked_start);
    r->unparsed |= !object;
    if (object && r->visited == KINGEST_OK)
        r->visited =
            r->visit(r->user, level, object, (ki_span){p->start, (size_t)(end - p->start)}, r->err);
    if (object) {
        r->marked.size = p->marked_start;
        ki_buffer_text(&r->marked, "null");
    }
    cJSON_Delete(object);
    p->start = NULL;
}

/* `depth` counts the objects around the brace. */
static void copy_brace(reader *r, const char *brace, size_t depth) {
    static const char *const keys[] = {"\"tables\"", "\"columns\""};
    piece *p = depth - 1 < KI_STORED_LEVELS ? &r->pieces[depth - 1] : NULL;
    if (p && *brace == '{' && p->key && ki_starts_with(p->key, keys[depth - 1]))
        *p = (piece){p->key, brace, r->marked.size};
    ki_buffer_byte(&r->marked, *brace);
    if (p && *brace == '}' && p->start)
        take_piece(r, (ki_stored_level)(depth - 1), brace + 1);
}

/* cJSON rounds integers to doubles, and takes 20 times the memory of what it is given at once. */
static void scan(reader *r, const char *at) {
    for (size_t depth = 0; *at;) {
        if (*at == '"') {
            if (depth - 1 < KI_STORED_LEVELS)
                r->pieces[depth - 1].key = at;
            at = copy_string(at, &r->marked);
        } else if (ki_is_digit(*at) || *at == '-' || *at == 't' || *at == 'f') {
            at = mark_word(at, &r->marked);
        } else if (*at == '{' || *at == '}') {
            depth -= *at == '}' && depth;
            copy_brace(r, at, depth);
            depth += *at++ == '{';
        } else if (*at++ != ' ') {
            ki_buffer_byte(&r->marked, at[-1]);
        }
    }
}

static kingest_status check_version(const cJSON *root, const char *path, kingest_error *err) {
    const char *version = ki_stored_text(cJSON_GetObjectItemCaseSensitive(root, "format_version"));
    char *end;
    if (version && (strtol(version, &end, 10) != KI_FORMAT_VERSION || *end))
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s has format_version %.20s, but kingest %s knows only %d", path, version,
                       kingest_version(), KI_FORMAT_VERSION);
    const cJSON *writer = cJSON_GetObjectItemCaseSensitive(root, "kingest_version");
    return version && cJSON_IsString(writer) ? KINGEST_OK : ki_fail_foreign(err, path);
}

kingest_status ki_stored_read(const char *path, ki_buffer *text, ki_stored_visit *visit, void *user,
                              cJSON **rest, kingest_error *err) {
    *rest = NULL;
    KI_TRY(ki_read_file(path, 1024 * KI_MIB, text, err));
    reader r = {.visit = visit, .user = user, .err = err};
    scan(&r, ki_buffer_string(text));
    *rest = cJSON_ParseWithOpts(ki_buffer_string(&r.marked), NULL, true);
    bool failed = r.marked.failed || text->failed || (*rest && r.unparsed);
    ki_buffer_free(&r.marked);
    KI_TRY(failed ? ki_out_of_memory(err) : check_version(*rest, path, err));
    return r.visited;
}
