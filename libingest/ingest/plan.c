#include "ingest/plan.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "ingest/member.h"
#include "source/names.h"
#include "store/output.h"

/* One way to read a member's name as a counter within a pattern. */
typedef struct {
    char *pattern;
    size_t after; /* the length of the stem after the counter */
    ki_span counter;
    unsigned long number;
    ki_shard *shard;
} candidate;

typedef struct {
    const ki_input *inputs;
    ki_plan *plan;
    candidate *candidates;
    size_t candidate_count;
    enum { FREE, APART, TAKEN } * fates; /* by shard id */
} planner;

static int by_pattern(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    int order = a->after != b->after ? (a->after > b->after) - (a->after < b->after)
                                     : strcmp(a->pattern, b->pattern);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static kingest_status list_candidates(planner *p, ki_shard *shard, kingest_error *err) {
    ki_span stem = ki_member_stem(shard->path), folder = ki_member_folder(shard->path);
    const char *end = stem.data + stem.size;
    for (ki_span counter = {end, 0}; ki_previous_counter(stem, &counter);) {
        const char *after = counter.data + counter.size;
        candidate *c = KI_ADD(p->candidates, p->candidate_count);
        if (!c)
            return ki_out_of_memory(err);
        *c = (candidate){ki_format("%.*s/%.*s/%.*s", (int)folder.size, folder.data,
                                   (int)(counter.data - stem.data), stem.data, (int)(end - after),
                                   after),
                         (size_t)(end - after), counter, strtoul(counter.data, NULL, 10), shard};
        if (!c->pattern)
            return ki_out_of_memory(err);
    }
    return KINGEST_OK;
}

/* Makes text safe as one folder's name, and as a path that readers take for neither a glob nor a
 * partition. Takes over `text`. */
static char *folder_name(ki_buffer *text) {
    size_t start = 0;
    while (start < text->size && (text->data[start] == '.' || text->data[start] == ' '))
        start++;
    size_t size = ki_utf8_cut(ki_buffer_string(text) + start, text->size - start, 200);
    char *name = text->failed ? NULL : size ? strndup(text->data + start, size) : strdup("table");
    for (char *at = name; at && *at; at++)
        if ((unsigned char)*at < ' ' || strchr("/\\*?[]{}=\x7F", *at))
            *at = '_';
    ki_buffer_free(text);
    return name;
}

/* Moves the last folder that is not yet in the table's name to the end of `out`. */
static void take_folder(ki_planned_table *table, ki_buffer *out) {
    const char *path = table->shards[0]->path, *slash = memrchr(path, '/', table->unused_folder);
    const char *start = slash ? slash + 1 : path;
    ki_buffer_append(out, start, (size_t)(path + table->unused_folder - start));
    table->unused_folder = slash ? (size_t)(slash - path) : 0;
}

static ki_planned_table *add_table(planner *p, ki_shard *first, size_t shard_count) {
    ki_planned_table *table = KI_ADD(p->plan->tables, p->plan->count);
    if (!table || !(table->shards = calloc(shard_count, sizeof(ki_shard *))))
        return NULL;
    table->shards[0] = first;
    table->shard_count = shard_count;
    table->unused_folder = ki_member_folder(first->path).size;
    return table;
}

static kingest_status same_columns(const candidate *family, size_t count, bool *same,
                                   kingest_error *err) {
    ki_map names = {0};
    const kingest_strings *first = NULL;
    kingest_status status = KINGEST_OK;
    *same = true;
    for (size_t i = 0; i < count && *same && status == KINGEST_OK; i++) {
        const ki_layout *layout = &family[i].shard->layout;
        if (!ki_shard_has_header(family[i].shard))
            continue;
        first = first ? first : &layout->names;
        *same = layout->names.count == first->count;
        for (size_t k = 0; k < layout->names.count && *same; k++) {
            size_t *known = ki_map_at(&names, layout->names.items[k]);
            status = known ? KINGEST_OK : ki_out_of_memory(err);
            *same = known && (*known |= first == &layout->names);
        }
    }
    ki_map_free(&names);
    return status;
}

static kingest_status merge_family(planner *p, const candidate *family, size_t count,
                                   kingest_error *err) {
    bool runs_on = count > 1 && family[0].number <= 1, same;
    for (size_t i = 0; i < count; i++)
        runs_on &=
            family[i].number == family[0].number + i && p->fates[family[i].shard->id] != TAKEN;
    if (!runs_on)
        return KINGEST_OK;
    KI_TRY(same_columns(family, count, &same, err));
    for (size_t i = 0; i < count; i++)
        p->fates[family[i].shard->id] = same ? TAKEN : APART;
    if (!same)
        return KINGEST_OK;
    ki_planned_table *table = add_table(p, family->shard, count);
    if (!table)
        return ki_out_of_memory(err);
    for (size_t i = 0; i < count; i++)
        table->shards[i] = family[i].shard;
    ki_buffer name = {0};
    ki_append_family_name(&name, ki_member_stem(family->shard->path), family->counter);
    if (!name.size)
        take_folder(table, &name);
    if (!name.size)
        ki_buffer_text(&name, p->inputs[family->shard->input].name);
    table->name = folder_name(&name);
    return table->name ? KINGEST_OK : ki_out_of_memory(err);
}

/* Where a name has several counters, the last one that runs on makes the family. */
static kingest_status merge_families(planner *p, ki_shard *const *shards, size_t count,
                                     kingest_error *err) {
    for (size_t i = 0; i < count; i++)
        KI_TRY(list_candidates(p, shards[i], err));
    if (p->candidate_count)
        qsort(p->candidates, p->candidate_count, sizeof *p->candidates, by_pattern);
    for (size_t start = 0, end = 0; start < p->candidate_count; start = end) {
        while (end < p->candidate_count &&
               !strcmp(p->candidates[end].pattern, p->candidates[start].pattern))
            end++;
        KI_TRY(merge_family(p, p->candidates + start, end - start, err));
    }
    return KINGEST_OK;
}

static int by_first_member(const void *left, const void *right) {
    size_t a = ((const ki_planned_table *)left)->shards[0]->id;
    size_t b = ((const ki_planned_table *)right)->shards[0]->id;
    return (a > b) - (a < b);
}

static kingest_status add_single_tables(planner *p, ki_shard *const *shards, size_t count,
                                        kingest_error *err) {
    for (size_t i = 0; i < count; i++) {
        if (p->fates[i] == TAKEN || (shards[i]->maybe_table && !ki_shard_has_header(shards[i]) &&
                                     shards[i]->state != KI_FAILED))
            continue;
        ki_planned_table *table = add_table(p, shards[i], 1);
        ki_span stem = ki_member_stem(shards[i]->path);
        ki_buffer name = {0};
        if (!table)
            return ki_out_of_memory(err);
        ki_buffer_append(&name, stem.data, stem.size);
        table->columns_differ = p->fates[i] == APART;
        if (!(table->name = folder_name(&name)))
            return ki_out_of_memory(err);
    }
    if (p->plan->count)
        qsort(p->plan->tables, p->plan->count, sizeof *p->plan->tables, by_first_member);
    return KINGEST_OK;
}

static kingest_status count_name(ki_map *uses, const char *name, kingest_error *err) {
    size_t *count = ki_map_at(uses, name);
    if (count)
        ++*count;
    return count ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status count_reserved(ki_map *uses, kingest_error *err) {
    static const char *const reserved[] = {"schema.json", "report.json", "report.html",
                                           KI_REJECTED_FOLDER, KI_FILES_FOLDER};
    for (size_t i = 0; i < KI_COUNT(reserved); i++)
        KI_TRY(count_name(uses, reserved[i], err));
    return KINGEST_OK;
}

/* Puts one more folder before each name that clashes, if its member has one. */
static kingest_status add_folders(ki_plan *plan, ki_map *uses, bool *changed, kingest_error *err) {
    for (size_t i = 0; i < plan->count; i++)
        KI_TRY(count_name(uses, plan->tables[i].name, err));
    *changed = false;
    for (ki_planned_table *table = plan->tables; table < plan->tables + plan->count; table++) {
        if (!table->unused_folder || ki_map_get(uses, table->name) == 1)
            continue;
        ki_buffer name = {0};
        take_folder(table, &name);
        if (strspn(ki_buffer_string(&name), ".") < name.size)
            ki_buffer_byte(&name, '_');
        ki_buffer_text(&name, table->name);
        free(table->name);
        if (!(table->name = folder_name(&name)))
            return ki_out_of_memory(err);
        *changed = true;
    }
    return KINGEST_OK;
}

static kingest_status add_suffixes(ki_plan *plan, ki_map *uses, kingest_error *err) {
    KI_TRY(count_reserved(uses, err));
    for (ki_planned_table *table = plan->tables; table < plan->tables + plan->count; table++) {
        char *name = ki_map_claim(uses, table->name);
        if (!name)
            return ki_out_of_memory(err);
        free(table->name);
        table->name = name;
    }
    return KINGEST_OK;
}

static kingest_status settle_names(ki_plan *plan, kingest_error *err) {
    ki_map uses = {.ignore_case = true};
    kingest_status status = KINGEST_OK;
    for (bool changed = true; changed && status == KINGEST_OK; ki_map_free(&uses))
        status = add_folders(plan, &uses, &changed, err);
    if (status == KINGEST_OK)
        status = add_suffixes(plan, &uses, err);
    ki_map_free(&uses);
    return status;
}

static kingest_status label(const ki_input *input, ki_shard *shard, kingest_error *err) {
    ki_buffer text = {0};
    if (!input->blob)
        KI_TRY(ki_append_name(&text, (ki_span){input->files->path, input->files->hidden}, err));
    else if (strcmp(input->blob->name, shard->path) != 0)
        ki_buffer_printf(&text, "%s/", input->blob->name);
    ki_buffer_text(&text, shard->path);
    return (shard->label = ki_buffer_take(&text)) ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status label_namesakes(const planner *p, ki_shard *const *shards, size_t count,
                                      kingest_error *err) {
    ki_map uses = {0};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < count && status == KINGEST_OK; i++)
        status = count_name(&uses, shards[i]->path, err);
    for (size_t i = 0; i < count && status == KINGEST_OK; i++)
        if (ki_map_get(&uses, shards[i]->path) > 1)
            status = label(&p->inputs[shards[i]->input], shards[i], err);
    ki_map_free(&uses);
    return status;
}

static kingest_status unite(planner *p, ki_shard *const *shards, size_t count, const char *name,
                            kingest_error *err) {
    ki_planned_table *table = add_table(p, shards[0], count);
    if (!table)
        return ki_out_of_memory(err);
    memcpy(table->shards, shards, count * sizeof(ki_shard *));
    KI_TRY(label_namesakes(p, shards, count, err));
    ki_buffer text = {0};
    ki_buffer_text(&text, name);
    table->united = true;
    table->name = folder_name(&text);
    return table->name ? KINGEST_OK : ki_out_of_memory(err);
}

kingest_status ki_plan_make(ki_shard *const *shards, size_t count, const ki_input *inputs,
                            const kingest_options *options, ki_plan *out, kingest_error *err) {
    *out = (ki_plan){0};
    if (!count)
        return KINGEST_OK;
    planner p = {inputs, out, .fates = calloc(count, sizeof *p.fates)};
    kingest_status status = p.fates ? KINGEST_OK : ki_out_of_memory(err);
    if (status == KINGEST_OK && !options->table && !options->no_merge)
        status = merge_families(&p, shards, count, err);
    if (status == KINGEST_OK)
        status = options->table ? unite(&p, shards, count, options->table, err)
                                : add_single_tables(&p, shards, count, err);
    for (size_t i = 0; i < p.candidate_count; i++)
        free(p.candidates[i].pattern);
    free(p.candidates);
    free(p.fates);
    return status == KINGEST_OK ? settle_names(out, err) : status;
}

const ki_shard *ki_first_with_header(const ki_planned_table *table) {
    for (size_t i = 0; i < table->shard_count; i++)
        if (ki_shard_has_header(table->shards[i]))
            return table->shards[i];
    return NULL;
}

void ki_plan_free(ki_plan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->tables[i].name);
        free(plan->tables[i].shards);
    }
    free(plan->tables);
    *plan = (ki_plan){0};
}
