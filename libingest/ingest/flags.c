#include "ingest/flags.h"

#include <inttypes.h>

#include "base/text.h"

typedef enum { SWITCH, NUMBER, WORD, WORDS } form;

#define FLAG(name, member)                                                                           \
    {                                                                                                \
        name, offsetof(kingest_options, member),                                                   \
            _Generic((kingest_options){0}.member, bool: SWITCH, uint64_t: NUMBER,                  \
                     const char *: WORD, kingest_strings: WORDS) \
    }

static const struct {
    const char *name;
    size_t offset;
    form form;
} flags[] = {
    FLAG("file", files),
    FLAG("skip", skip),
    FLAG("extract", extract),
    FLAG("table", table),
    FLAG("source-column", source_column),
    FLAG("no-merge", no_merge),
    FLAG("delimiter", delimiter),
    FLAG("quote", quote),
    FLAG("escape", escape),
    FLAG("header", header),
    FLAG("no-header", no_header),
    FLAG("names", names),
    FLAG("skip-lines", skip_lines),
    FLAG("encoding", encodings),
    FLAG("decimal", decimal),
    FLAG("date-format", date_format),
    FLAG("trim", trim),
    FLAG("null", nulls),
    FLAG("bad-rows", bad_rows),
    FLAG("schema", schema),
    FLAG("type", types),
    FLAG("all-text", all_text),
    FLAG("compact", compact),
    FLAG("float32", float32),
    FLAG("columns", columns),
    FLAG("drop", drop),
    FLAG("rename", renames),
    FLAG("where", where),
    FLAG("fill", fills),
    FLAG("limit", limit),
    FLAG("sample", sample),
    FLAG("sample-by", sample_by),
    FLAG("seed", seed),
    FLAG("partition-by", partition_by),
    FLAG("partitions", partitions),
    FLAG("part-rows", part_rows),
    FLAG("part-size", part_size),
    FLAG("level", level),
};

static kingest_status add_words(const char *name, kingest_strings words, kingest_strings *out,
                                kingest_error *err) {
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < words.count && status == KINGEST_OK; i++) {
        ki_buffer word = {0};
        ki_append_shell_word(&word, words.items[i]);
        status = word.failed ? ki_out_of_memory(err)
                             : ki_strings_add(out, err, "--%s %s", name, ki_buffer_string(&word));
        ki_buffer_free(&word);
    }
    return status;
}

kingest_status ki_flags_of(const kingest_options *options, kingest_strings *out,
                           kingest_error *err) {
    for (size_t i = 0; i < KI_COUNT(flags); i++) {
        const char *name = flags[i].name;
        const void *value = (const char *)options + flags[i].offset;
        if (flags[i].form == SWITCH && *(const bool *)value)
            KI_TRY(ki_strings_add(out, err, "--%s", name));
        if (flags[i].form == NUMBER && *(const uint64_t *)value)
            KI_TRY(ki_strings_add(out, err, "--%s %" PRIu64, name, *(const uint64_t *)value));
        if (flags[i].form == WORD && *(const char *const *)value)
            KI_TRY(add_words(name, (kingest_strings){(const char **)value, 1}, out, err));
        if (flags[i].form == WORDS)
            KI_TRY(add_words(name, *(const kingest_strings *)value, out, err));
    }
    return KINGEST_OK;
}
