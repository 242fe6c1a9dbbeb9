/* Finding competitions and datasets. */
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/utf8.h"
#include "kaggle/api.h"
#include "kingest/kaggle.h"

#define MATCHES_IN_A_PAGE 20
#define COPY_TEXT(field, text) copy_text(field, sizeof(field), text)

typedef struct {
    const char *method;
    const char *defaults; /* as the official client sends them */
    const char *list;     /* the field of the reply */
    const char *order_prefix;
    const char *orders[9]; /* the first is the default */
} catalogue;

static const catalogue competitions = {
    KI_COMPETITIONS "ListCompetitions",
    "{\"group\":\"COMPETITION_LIST_TAB_EVERYTHING\"}",
    "competitions",
    "COMPETITION_SORT_BY_",
    {"best", "grouped", "prize", "earliest-deadline", "latest-deadline", "number-of-teams",
     "relevance", "recently-created"},
};

static const catalogue datasets = {
    KI_DATASETS "ListDatasets", "{\"group\":\"DATASET_SELECTION_GROUP_PUBLIC\"}",       "datasets",
    "DATASET_SORT_BY_",         {"hottest", "votes", "updated", "active", "published"},
};

static void append_joined(ki_buffer *out, const char *const *words, size_t count, const char *gap) {
    for (size_t i = 0; i < count; i++)
        ki_buffer_printf(out, "%s%s", i ? gap : "", words[i]);
}

static kingest_status spell_order(const catalogue *kind, const char *order, ki_buffer *out,
                                  kingest_error *err) {
    order = order ? order : kind->orders[0];
    size_t known = 0;
    while (kind->orders[known] && strcmp(kind->orders[known], order) != 0)
        known++;
    if (!kind->orders[known]) {
        append_joined(out, kind->orders, known, ", ");
        return ki_fail(err, KINGEST_EUSAGE, "--sort-by takes, for %s, one of: %s", kind->list,
                       ki_buffer_string(out));
    }
    ki_buffer_text(out, kind->order_prefix);
    for (; *order; order++)
        ki_buffer_byte(out, *order == '-' ? '_' : *order - 'a' + 'A');
    return ki_buffer_check(out, err);
}

static kingest_status build_request(const catalogue *kind, const kingest_query *query, cJSON **out,
                                    kingest_error *err) {
    ki_buffer order = {0}, words = {0};
    append_joined(&words, query->words.items, query->words.count, " ");
    kingest_status status = spell_order(kind, query->sort_by, &order, err);
    if (status == KINGEST_OK && (status = ki_buffer_check(&words, err)) == KINGEST_OK) {
        *out = ki_json_with(cJSON_Parse(kind->defaults), "search", ki_buffer_string(&words));
        *out = ki_json_with(*out, "sortBy", ki_buffer_string(&order));
        *out = ki_json_with_count(*out, "page", KI_MAX(query->page, 1));
    }
    ki_buffer_free(&order);
    ki_buffer_free(&words);
    return status;
}

static void copy_text(char *field, size_t capacity, const char *text) {
    size_t length = ki_utf8_cut(text, ki_utf8_valid_length(text, strlen(text)), capacity - 1);
    snprintf(field, capacity, "%.*s", (int)length, text);
}

static void read_match(const cJSON *item, bool dataset, kingest_match *match) {
    const char *ref = ki_json_text(item, "ref"); /* of a competition, a whole URL */
    COPY_TEXT(match->name, dataset ? ref : ki_base_name(ref));
    COPY_TEXT(match->title, ki_json_text(item, "title"));
    COPY_TEXT(match->category, ki_json_text(item, "category"));
    COPY_TEXT(match->reward, ki_json_text(item, "reward"));
    COPY_TEXT(match->deadline, ki_json_text(item, "deadline"));
    COPY_TEXT(match->license, ki_json_text(item, "licenseName"));
    COPY_TEXT(match->updated, ki_json_text(item, "lastUpdated"));
    match->teams = ki_json_count(item, "teamCount");
    match->entered = cJSON_IsTrue(ki_json_field(item, "userHasEntered"));
    match->bytes = ki_json_count(item, "totalBytes");
    match->downloads = ki_json_count(item, "downloadCount");
    match->votes = ki_json_count(item, "voteCount");
}

static kingest_status read_matches(const cJSON *reply, const catalogue *kind, uint64_t page,
                                   kingest_matches *out, kingest_error *err) {
    const cJSON *list = ki_json_field(reply, kind->list), *item;
    cJSON_ArrayForEach(item, list) {
        kingest_match *match = KI_ADD(out->items, out->count);
        if (!match)
            return ki_out_of_memory(err);
        read_match(item, kind == &datasets, match);
    }
    if (*ki_json_text(reply, "nextPageToken") || out->count >= MATCHES_IN_A_PAGE)
        out->next_page = KI_MAX(page, 1) + 1;
    return KINGEST_OK;
}

static kingest_status search(ki_api *api, const kingest_query *query, kingest_matches *out,
                             kingest_error *err) {
    const catalogue *kind = query->datasets ? &datasets : &competitions;
    cJSON *request = NULL;
    KI_TRY(build_request(kind, query, &request, err));
    ki_reply reply;
    kingest_status status = ki_api_call(api, kind->method, request, "search", &reply, err);
    if (status == KINGEST_OK)
        status = read_matches(reply.json, kind, query->page, out, err);
    ki_reply_free(&reply);
    return status;
}

kingest_status kingest_search(const kingest_query *query, kingest_matches *out,
                              kingest_error *err) {
    *out = (kingest_matches){0};
    ki_watch watch;
    ki_watch_init(&watch, &query->monitor);
    ki_api api;
    kingest_status status = ki_api_open(&watch, &api, err);
    if (status == KINGEST_OK)
        status = search(&api, query, out, err);
    ki_api_close(&api);
    ki_watch_destroy(&watch);
    return status;
}

void kingest_matches_free(kingest_matches *matches) {
    free(matches->items);
    *matches = (kingest_matches){0};
}
