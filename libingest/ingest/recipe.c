#include "ingest/recipe.h"

#include "base/pack.h"

/* Frees the ingredients. */
static kingest_status digest_of(ki_buffer *ingredients, bool known, ki_digest *out,
                                kingest_error *err) {
    ki_pack_text(ingredients, kingest_version());
    ki_md5 md5 = ki_md5_start();
    ki_md5_add(&md5, ingredients->data, ingredients->size);
    *out = known ? ki_md5_finish(md5) : (ki_digest){0};
    kingest_status status = ki_buffer_check(ingredients, err);
    ki_buffer_free(ingredients);
    return status;
}

static void pack_texts(ki_buffer *out, const char *const *texts, size_t count) {
    ki_pack_strings(out, (kingest_strings){(const char **)texts, count});
}

#define PACK_TEXTS(out, ...)                                                                       \
    pack_texts(out, (const char *[]){__VA_ARGS__}, KI_COUNT(((const char *[]){__VA_ARGS__})))
#define PACK_NUMBERS(out, ...)                                                                     \
    ki_buffer_append(out, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static void pack_dialect_flags(const kingest_options *o, ki_buffer *out) {
    PACK_TEXTS(out, o->delimiter, o->quote, o->escape, o->names, o->skip_lines, o->decimal,
               o->date_format);
    PACK_NUMBERS(out, o->header, o->no_header, o->trim);
}

kingest_status ki_recipe_of_header(const ki_settings *settings, const ki_member *member,
                                   ki_digest *out, kingest_error *err) {
    ki_buffer all = {0};
    PACK_TEXTS(&all, member->identity, member->path, ki_settings_encoding(settings, member->path));
    PACK_NUMBERS(&all, member->size);
    pack_dialect_flags(&settings->options, &all);
    ki_pack_strings(&all, settings->hints.rules.nulls);
    return digest_of(&all, member->identity != NULL, out, err);
}

kingest_status ki_recipe_of_shard(const ki_settings *settings, const ki_shard *shard,
                                  ki_digest *out, kingest_error *err) {
    const kingest_options *options = &settings->options;
    ki_buffer all = {0};
    KI_PACK(&all, shard->header_recipe);
    PACK_TEXTS(&all, options->source_column);
    PACK_NUMBERS(&all, shard->column_count, shard->read_count, shard->test_count,
                 shard->placeholder, settings->bad_rows, settings->limit, options->level,
                 settings->part_size,
                 options->sample && !options->sample_by ? settings->sample_share : 0,
                 options->sample_by ? 0 : settings->seed);
    for (size_t i = 0; i < shard->read_count; i++) {
        const ki_rules *r = &shard->rules[i];
        PACK_TEXTS(&all, shard->columns[i].name, r->fill);
        PACK_NUMBERS(&all, shard->columns[i].field, shard->columns[i].rank, r->type, r->set,
                     r->drafted, r->compact, r->float32, r->fill_is_named);
        ki_pack_strings(&all, r->nulls);
    }
    for (size_t i = 0; i < shard->test_count; i++) {
        const ki_where *where = shard->tests[i].where;
        PACK_NUMBERS(&all, shard->tests[i].column, where ? where->digest : settings->sample_share,
                     where ? 0 : settings->seed);
    }
    for (size_t i = 0; i < shard->key_count; i++)
        PACK_NUMBERS(&all, shard->keys[i]);
    return digest_of(&all, !ki_digest_is_zero(shard->header_recipe), out, err);
}

kingest_status ki_recipe_of_walk(const ki_settings *settings, const ki_input *inputs, size_t count,
                                 ki_digest *out, kingest_error *err) {
    const kingest_options *o = &settings->options;
    const kingest_strings lists[] = {o->files, o->skip, o->extract, o->encodings, o->nulls};
    ki_buffer all = {0};
    pack_dialect_flags(o, &all);
    for (size_t i = 0; i < KI_COUNT(lists); i++)
        ki_pack_strings(&all, lists[i]);
    bool known = true;
    for (const ki_input *input = inputs; input < inputs + count; input++) {
        const ki_blob *blob = input->blob;
        PACK_TEXTS(&all, blob ? blob->name : NULL, blob ? blob->identity : NULL);
        known &= !blob || blob->identity;
        for (size_t i = 0; i < input->file_count; i++) {
            const ki_local_file *file = &input->files[i];
            PACK_TEXTS(&all, file->path + file->hidden, ki_stamp_identity(file->stamp).text);
        }
    }
    return digest_of(&all, known, out, err);
}

kingest_status ki_recipe_of_table(const ki_settings *settings, ki_planned_table *table,
                                  kingest_error *err) {
    const kingest_options *options = &settings->options;
    ki_buffer all = {0};
    PACK_TEXTS(&all, table->name);
    bool known = true, keyed = false;
    for (size_t i = 0; i < table->shard_count; i++) {
        const ki_shard *shard = table->shards[i];
        known &= shard->state != KI_FAILED;
        if (!ki_shard_has_header(shard))
            continue;
        KI_PACK(&all, shard->recipe);
        PACK_TEXTS(&all, shard->label);
        known &= !ki_digest_is_zero(shard->recipe);
        keyed |= shard->key_count > 0;
    }
    PACK_NUMBERS(&all, options->part_rows, options->partitions,
                 !keyed && options->partitions && options->partition_by.count);
    ki_digest digest;
    KI_TRY(digest_of(&all, known, &digest, err));
    table->origin = ki_load64(digest.bytes);
    return KINGEST_OK;
}
