#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/listing.h"
#include "base/map.h"
#include "report/model.h"
#include "report/notes.h"

enum { MOST_TARGET_NOTES = 5 };

typedef struct {
    const kingest_table *table;
    const kingest_column *column;
} place;

/* The columns, of any tables, that have one name. */
typedef struct {
    place first;
    place other; /* the first that differs from it, if any */
    ki_type common;
} namesakes;

/* Zero is empty. */
typedef struct {
    bool loose; /* - and _ count as the same, and it is names that may differ, not types */
    ki_map numbers;
    namesakes *items;
    size_t count;
    ki_buffer key;
} names;

static const char *key_of(names *n, const char *name) {
    n->key.size = 0;
    for (; *name; name++)
        ki_buffer_byte(&n->key, n->loose && *name == '-' ? '_' : *name);
    return ki_buffer_string(&n->key);
}

static ki_type common_type(ki_type a, ki_type b) {
    ki_type low = KI_MIN(a, b), high = KI_MAX(a, b);
    if (low == high || ki_type_is_time(low) || (low >= KI_BOOL && ki_type_is_integer(high)))
        return high;
    return low > KI_BOOL && ki_type_is_float(high) ? KI_FLOAT64 : KI_STRING;
}

static kingest_status add_column(names *n, place here, kingest_error *err) {
    size_t *number = ki_map_at(&n->numbers, key_of(n, here.column->name));
    if (!number || n->key.failed || (!*number && !KI_ADD(n->items, n->count)))
        return ki_out_of_memory(err);
    if (!*number) {
        *number = n->count;
        n->items[n->count - 1] = (namesakes){here, .common = KI_TYPE_COUNT};
    }
    namesakes *same = &n->items[*number - 1];
    const kingest_column *first = same->first.column;
    if (!same->other.column && (n->loose ? strcmp(first->name, here.column->name)
                                         : strcmp(first->type, here.column->type)) != 0)
        same->other = here;
    ki_type type = ki_report_type(here.column);
    if (here.column->nulls < here.table->rows_written) /* nulls fit any type */
        same->common = same->common == KI_TYPE_COUNT ? type : common_type(same->common, type);
    return KINGEST_OK;
}

static kingest_status add_tables(names *n, const kingest_table *tables, size_t count,
                                 kingest_error *err) {
    for (const kingest_table *table = tables; table < tables + count; table++)
        for (size_t i = 0; i < table->column_count; i++)
            KI_TRY(add_column(n, (place){table, &table->columns[i]}, err));
    return KINGEST_OK;
}

static void free_names(names *n) {
    ki_map_free(&n->numbers);
    ki_buffer_free(&n->key);
    free(n->items);
}

static void append_remedy(ki_buffer *out, const namesakes *same, bool loose) {
    const kingest_column *first = same->first.column;
    ki_buffer_text(out, "; ");
    const char *a = first->name, *b = same->other.column->name;
    bool dashed = strcmp(a, b) < 0;
    if (loose)
        ki_append_scoped_flag(out, "--rename", dashed ? a : b, dashed ? b : a);
    else
        ki_append_scoped_flag(out, "--type", first->name,
                              same->common == KI_TYPE_COUNT ? first->type
                                                            : ki_type_name(same->common));
}

static kingest_status note_differences(const kingest_table *tables, size_t count, bool loose,
                                       kingest_strings *notes, kingest_error *err) {
    names n = {.loose = loose};
    ki_listing listing = {0};
    ki_buffer remedy = {0};
    kingest_status status = add_tables(&n, tables, count, err);
    for (size_t i = 0; i < n.count; i++) {
        place a = n.items[i].first, b = n.items[i].other;
        if (!b.column)
            continue;
        if (!listing.count)
            append_remedy(&remedy, &n.items[i], loose);
        if (loose)
            ki_listing_add(&listing, "%s in %s and %s in %s", a.column->name, a.table->name,
                           b.column->name, b.table->name);
        else
            ki_listing_add(&listing, "%s (%s in %s, %s in %s)", a.column->name, a.column->type,
                           a.table->name, b.column->type, b.table->name);
    }
    ki_buffer_text(&remedy,
                   listing.count > 1 ? ", and so on, makes them agree" : " makes them agree");
    kingest_status noted = ki_listing_note(
        &listing, loose ? "names differ only by - and _: " : "tables differ in the type of ",
        ki_buffer_string(&remedy), notes, err);
    status = remedy.failed ? ki_out_of_memory(err) : status;
    ki_buffer_free(&remedy);
    free_names(&n);
    return status == KINGEST_OK ? noted : status;
}

static kingest_status note_target(const kingest_table *train, const kingest_table *test,
                                  kingest_strings *notes, kingest_error *err) {
    names tested = {.loose = true};
    ki_listing listing = {0};
    kingest_status status = add_tables(&tested, test, 1, err);
    for (size_t i = 0; i < train->column_count; i++)
        if (!ki_map_get(&tested.numbers, key_of(&tested, train->columns[i].name)))
            ki_listing_add(&listing, "%s", train->columns[i].name);
    char before[1024];
    (void)snprintf(before, sizeof before, "in %s but not in %s, so %s: ", train->name, test->name,
                   listing.count > 1 ? "the target is likely among them" : "likely the target");
    status = tested.key.failed ? ki_out_of_memory(err) : status;
    kingest_status noted = ki_listing_note(&listing, before, "", notes, err);
    free_names(&tested);
    return status == KINGEST_OK ? noted : status;
}

/* application_train goes with application_test, and training with testing or test. */
static size_t find_test(const ki_map *numbers, const char *name) {
    const char *train = strcasestr(name, "train");
    for (int skipped = 0; train && skipped < 2; skipped++) {
        char test[1024];
        const char *rest = train + strlen("train");
        rest += skipped && strncasecmp(rest, "ing", 3) == 0 ? 3 : 0;
        (void)snprintf(test, sizeof test, "%.*stest%s", (int)(train - name), name, rest);
        if (ki_map_get(numbers, test))
            return ki_map_get(numbers, test);
    }
    return 0;
}

static kingest_status note_targets(ki_map *numbers, const kingest_table *tables, size_t count,
                                   kingest_strings *notes, kingest_error *err) {
    for (size_t i = 0; i < count; i++) {
        size_t *number = ki_map_at(numbers, tables[i].name);
        if (!number)
            return ki_out_of_memory(err);
        *number = i + 1;
    }
    for (size_t i = 0, most = notes->count + MOST_TARGET_NOTES; i < count && notes->count < most;
         i++) {
        size_t test = find_test(numbers, tables[i].name);
        if (test)
            KI_TRY(note_target(&tables[i], &tables[test - 1], notes, err));
    }
    return KINGEST_OK;
}

static int by_name(const void *a, const void *b) {
    return ki_natural_compare(((const kingest_table *)a)->name, ((const kingest_table *)b)->name);
}

/* Sorted, so that the notes do not depend on which tables were made last. */
kingest_status ki_notes_across(const kingest_table *tables, size_t count, kingest_strings *notes,
                               kingest_error *err) {
    kingest_table *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted)
        return ki_out_of_memory(err);
    qsort(memcpy(sorted, tables, count * sizeof *sorted), count, sizeof *sorted, by_name);
    ki_map numbers = {.ignore_case = true};
    kingest_status status = note_targets(&numbers, sorted, count, notes, err);
    if (status == KINGEST_OK)
        status = note_differences(sorted, count, true, notes, err);
    if (status == KINGEST_OK && count > 1)
        status = note_differences(sorted, count, false, notes, err);
    ki_map_free(&numbers);
    free(sorted);
    return status;
}
