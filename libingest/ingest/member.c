#include "ingest/member.h"

#include <strings.h>

#include "source/walk.h"

static const struct {
    ki_member_kind kind;
    const char *extensions;
} kinds[] = {
    {KI_TABLE, " csv tsv psv "},
    {KI_MAYBE_TABLE, " txt dat data tab "},
    {KI_PARQUET, " parquet parq pq pqt "},
    {KI_FOREIGN_TABLE, " xlsx xlsm xls ods json jsonl ndjson sqlite sqlite3 db feather arrow orc "
                       "avro h5 hdf5 pkl pickle dta sav sas7bdat rds rdata arff "},
};

/* Empty if there is none. A number, as in v1.2, is none. */
static ki_span extension_of(ki_span name) {
    const char *dot = memrchr(name.data, '.', name.size), *end = name.data + name.size;
    bool letter = false;
    for (const char *at = dot ? dot + 1 : end; at < end; at++) {
        if (!ki_is_digit(*at) && !ki_is_letter(*at))
            return (ki_span){end, 0};
        letter |= !ki_is_digit(*at);
    }
    return letter && dot > name.data ? (ki_span){dot + 1, (size_t)(end - dot - 1)}
                                     : (ki_span){end, 0};
}

static ki_member_kind kind_of(ki_span extension) {
    for (size_t i = 0; i < KI_COUNT(kinds); i++)
        for (const char *at = kinds[i].extensions; at[1]; at = strchr(at + 1, ' '))
            if (strncasecmp(at + 1, extension.data, extension.size) == 0 &&
                at[1 + extension.size] == ' ')
                return kinds[i].kind;
    return extension.size ? KI_OTHER : KI_MAYBE_TABLE;
}

static ki_span unpacked_name(const char *path) {
    const char *name = ki_base_name(path);
    return (ki_span){name, ki_unpacked_length(name)};
}

ki_member_kind ki_member_kind_of(const char *path) {
    return kind_of(extension_of(unpacked_name(path)));
}

ki_span ki_member_stem(const char *path) {
    ki_span name = unpacked_name(path), extension = extension_of(name);
    /* The last goes whatever it is, and those before it if they are a table's: train.csv.txt. */
    for (bool last = true; extension.size && (last || kind_of(extension) == KI_TABLE);
         last = false) {
        name.size -= extension.size + 1;
        extension = extension_of(name);
    }
    return name;
}

ki_span ki_member_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return (ki_span){path, 0};
    const char *before = memrchr(path, '/', (size_t)(slash - path));
    const char *parent = before ? before + 1 : path;
    ki_span stem = ki_member_stem(path);
    bool wrapper = (size_t)(slash - parent) > stem.size && parent[stem.size] == '.' &&
                   memcmp(parent, stem.data, stem.size) == 0;
    return (ki_span){path, (size_t)((!wrapper ? slash : before ? before : path) - path)};
}

static bool ends_with_separator(ki_span text) {
    return text.size && strchr("_-.", text.data[text.size - 1]);
}

bool ki_previous_counter(ki_span stem, ki_span *counter) {
    for (size_t end = (size_t)(counter->data - stem.data), start; end; end = start - (start > 0)) {
        for (start = end; start && ki_is_digit(stem.data[start - 1]);)
            start--;
        ki_span before = {stem.data, start};
        *counter = (ki_span){stem.data + start, end - start};
        if (counter->size && counter->size < 10 &&
            (ends_with_separator(before) || ki_span_has_suffix(before, "part") ||
             ki_span_has_suffix(before, "shard")))
            return true;
    }
    return false;
}

static ki_span without_separators(ki_span text) {
    while (ends_with_separator(text))
        text.size--;
    return text;
}

void ki_append_family_name(ki_buffer *out, ki_span stem, ki_span counter) {
    ki_span before = without_separators((ki_span){stem.data, (size_t)(counter.data - stem.data)});
    size_t word = ki_span_has_suffix(before, "part")    ? 4
                  : ki_span_has_suffix(before, "shard") ? 5
                                                        : 0;
    ki_span rest = {before.data, before.size - word};
    if (!rest.size || ends_with_separator(rest))
        before = without_separators(rest);
    const char *after = counter.data + counter.size, *end = stem.data + stem.size;
    if (end - after > 4 && ends_with_separator((ki_span){after, 1}) &&
        !strncasecmp(after + 1, "of", 2) && ki_is_digit(after[4]))
        for (after += 4; after < end && ki_is_digit(*after);) /* the -of-195 in file-1-of-195 */
            after++;
    while (!before.size && after < end && ends_with_separator((ki_span){after, 1}))
        after++;
    ki_buffer_append(out, before.data, before.size);
    ki_buffer_append(out, after, (size_t)(end - after));
}

kingest_status ki_possible_names(const char *path, const char *table, kingest_strings *out,
                                 kingest_error *err) {
    ki_span stem = ki_member_stem(path), folder = ki_member_folder(path);
    if (table)
        KI_TRY(ki_strings_add(out, err, "%s", table));
    KI_TRY(ki_strings_add(out, err, "%.*s", (int)stem.size, stem.data));
    const char *slash = memrchr(folder.data, '/', folder.size);
    const char *parent = slash ? slash + 1 : folder.data;
    ki_buffer name = {0};
    kingest_status status = KINGEST_OK;
    for (ki_span counter = {stem.data + stem.size, 0};
         status == KINGEST_OK && ki_previous_counter(stem, &counter);) {
        name.size = 0;
        ki_append_family_name(&name, stem, counter);
        if (!name.size)
            ki_buffer_append(&name, parent, (size_t)(folder.data + folder.size - parent));
        status = name.failed ? ki_out_of_memory(err)
                             : ki_strings_add(out, err, "%s", ki_buffer_string(&name));
    }
    ki_buffer_free(&name);
    return status;
}
