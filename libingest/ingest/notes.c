#include "ingest/notes.h"

#include <inttypes.h>
#include <stdio.h>

#include "store/output.h"

enum { MOST_NOTES_OF_A_KIND = 20 };

/* What the sniffer said of each shard; what several say alike is said once. */
static kingest_status note_shards(const ki_table *table, kingest_strings *notes,
                                  kingest_error *err) {
    ki_map said = {0};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < table->shard_count; i++) {
        const ki_shard *shard = table->shards[i];
        for (size_t k = 0; k < shard->notes.count && status == KINGEST_OK; k++) {
            size_t *times = ki_map_at(&said, shard->notes.items[k]);
            bool several = table->shard_count > 1;
            if (!times)
                status = ki_out_of_memory(err);
            else if (++*times == 1)
                status =
                    ki_strings_add(notes, err, "%s%s%s", several ? shard->path : "",
                                   several ? " (and any like it): " : "", shard->notes.items[k]);
        }
    }
    ki_map_free(&said);
    KI_TRY(status);
    if (table->planned->columns_differ)
        return ki_strings_add(notes, err,
                              "it is named like a shard, but the others' columns differ; "
                              "--table NAME unites them by column name");
    ki_listing merged = {0};
    for (size_t i = 0; i < table->shard_count && table->shard_count > 1; i++)
        ki_listing_add(&merged, "%s", ki_shard_label(table->shards[i]));
    return ki_listing_note(&merged, "merged from ",
                           table->planned->united ? "" : "; --no-merge keeps them apart", notes,
                           err);
}

static kingest_status note_rows(const ki_table *table, bool stored, kingest_strings *notes,
                                kingest_error *err) {
    const ki_row_counts *rows = &table->rows;
    const ki_shard *const *first = (const ki_shard *const *)table->shards;
    while (rows->rejected && !(*first)->rows.rejected)
        first++;
    if (rows->rejected)
        KI_TRY(ki_strings_add(
            notes, err, "%" PRIu64 " bad row%s, the first on line %" PRIu64 " of %s, %s%s%s",
            rows->rejected, rows->rejected == 1 ? "" : "s", (*first)->rows.first_rejected_line,
            ki_shard_label(*first),
            stored ? "set aside in " KI_REJECTED_FOLDER "/" : "would be set aside",
            stored ? table->planned->name : "", stored ? ".jsonl with the reasons" : ""));
    if (rows->repeats)
        KI_TRY(ki_strings_add(
            notes, err, "repeats of the header were filtered (%" PRIu64 "); --no-header keeps them",
            rows->repeats));
    if (rows->uncompared)
        KI_TRY(ki_strings_add(notes, err,
                              "--where filtered rows whose cell is not the number or the date that "
                              "it compares with (%" PRIu64 ")",
                              rows->uncompared));
    if (rows->null_like_tested)
        KI_TRY(ki_strings_add(notes, err,
                              "--where met NA, None or the like, which \"is null\" does not match; "
                              "name the word, as in --null NA, to make it null"));
    if (!rows->kept && rows->filtered > rows->repeats)
        KI_TRY(ki_strings_add(notes, err, "--where or --sample filtered every row"));
    if (rows->limited)
        KI_TRY(ki_strings_add(
            notes, err, "--limit stopped the reading, so the source's checksum was not reached"));
    if (rows->bare && table->column_count > 1)
        KI_TRY(ki_strings_add(
            notes, err,
            "empty rows of bare separators among the data were kept as rows of nulls (%" PRIu64 ")",
            rows->bare));
    return KINGEST_OK;
}

static kingest_status note_odd_cells(const ki_table *table, const ki_table_column *column,
                                     ki_type type, kingest_strings *notes, kingest_error *err) {
    const ki_evidence *evidence = &column->evidence;
    ki_buffer text = {0};
    ki_buffer_printf(
        &text, "column %s is text because of a few cells, the first '%s%s' on line %" PRIu64,
        column->name, evidence->odd_text, evidence->odd_text_cut ? "..." : "", evidence->odd_line);
    if (table->shard_count > 1)
        ki_buffer_printf(&text, " of %s", column->odd_path);
    ki_buffer_text(&text, "; ");
    if (!evidence->odd_text_cut) {
        ki_append_scoped_flag(&text, "--null", column->name, evidence->odd_text);
        ki_buffer_text(&text, " makes it null, and ");
    }
    ki_append_scoped_flag(&text, "--type", column->name, ki_type_name(type));
    ki_buffer_text(&text, " sets aside the rows that do not fit");
    kingest_status status = text.failed ? ki_out_of_memory(err)
                                        : ki_strings_add(notes, err, "%s", ki_buffer_string(&text));
    ki_buffer_free(&text);
    return status;
}

/* $12.50, 15%, 3 kg, or thousands apart by no-break spaces. */
static bool is_dressed_number(const char *text) {
    static const char *const dresses[] = {"$",      "%",      "\u20AC", "\u00A3", "\u00A5",
                                          "\u20B9", "\u00A0", "\u202F", "\u2212"};
    size_t start = strcspn(text, "0123456789");
    const char *end = text + start + strspn(text + start, "0123456789.,");
    if (!text[start] || start > 4)
        return false;
    for (size_t i = 0; i < KI_COUNT(dresses); i++)
        if (ki_starts_with(start ? text : end + (*end == ' '), dresses[i]))
            return true;
    return !start && *end == ' ' && strlen(end) <= 4 && !strpbrk(end, "0123456789");
}

static kingest_status note_near_misses(const ki_table *table, kingest_strings *notes,
                                       kingest_error *err) {
    ki_listing more = {0};
    size_t count = 0;
    for (const ki_table_column *c = table->columns; c < table->columns + table->column_count; c++) {
        if (!ki_evidence_few_odd(&c->evidence) || !c->odd_path)
            continue;
        ki_type type = ki_decide(c->evidence.facts & ~KI_HAS_ODD, c->rules, false).type;
        if (ki_type_is_text(type))
            continue;
        if (count++ < MOST_NOTES_OF_A_KIND)
            KI_TRY(note_odd_cells(table, c, type, notes, err));
        else
            ki_listing_add(&more, "%s", c->name);
    }
    return ki_listing_note(&more, "a few cells also keep as text ", "", notes, err);
}

typedef enum {
    NULL_LIKE,
    PADDED,
    DAY_FIRST,
    MONTH_FIRST,
    COMMAS,
    DRESSED,
    ABSENT,
    FILLED,
    UNFILLED,
    TEXT_FOR_FILL,
    TEXT_FOR_OTHERS,
    REMARK_COUNT
} remark;

/* How many cells it concerns, where that is told; else 1 or 0. */
static uint64_t extent(remark kind, const ki_table *table, const ki_table_column *c) {
    bool text = ki_type_is_text(c->reading.type);
    bool ordered = ki_type_is_time(c->reading.type) && (c->evidence.facts & KI_HAS_EITHER_ORDER) &&
                   !c->rules->date_format;
    switch (kind) {
    case NULL_LIKE:
        return text && !c->rules->set ? c->evidence.null_like : 0;
    case PADDED:
        return text && !c->rules->set ? c->evidence.padded : 0;
    case DAY_FIRST:
    case MONTH_FIRST:
        return ordered && c->reading.month_first == (kind == MONTH_FIRST);
    case COMMAS:
        return c->reading.decimal_comma && !c->rules->decimal;
    case DRESSED:
        return is_dressed_number(c->evidence.odd_text) && !ki_evidence_few_odd(&c->evidence);
    case ABSENT:
        return c->shard_count < table->shard_count && !c->filled;
    case FILLED:
        return c->filled ? c->evidence.nulls + (text ? 0 : c->evidence.null_like) : 0;
    case UNFILLED:
        return c->rules->fill && ki_table_nulls(c);
    default:
        return (c->evidence.facts &
                (kind == TEXT_FOR_FILL ? KI_TEXT_BY_FILL : KI_TEXT_ELSEWHERE)) != 0;
    }
}

static kingest_status note_columns(const ki_table *table, kingest_strings *notes,
                                   kingest_error *err) {
    static const char *const words[REMARK_COUNT][2] = {
        [NULL_LIKE] = {"NA, None or the like stays text in ",
                       "; name the word, as in --null NA or --null COLUMN=NA, to make it null"},
        [PADDED] = {"text keeps the spaces around it in ", "; --trim drops them"},
        [DAY_FIRST] = {"the values show that the day comes first in ",
                       "; --date-format overrides that"},
        [MONTH_FIRST] = {"the values show that the month comes first in ",
                         "; --date-format overrides that"},
        [COMMAS] = {"the values show that the decimal mark is a comma in ",
                    "; --decimal overrides that"},
        [DRESSED] = {"numbers with a unit, a currency or special spaces stay text, as written, in ",
                     ""},
        [ABSENT] = {"rows are null where their member lacks the column: ", ""},
        [FILLED] = {"--fill replaced the nulls in ", ""},
        [UNFILLED] = {"--fill does not fit the type, so nulls stay in ", ""},
        [TEXT_FOR_FILL] = {"--fill does not fit the other values, so it makes text of ", ""},
        [TEXT_FOR_OTHERS] =
            {"--compact gives a shared column one type, and another table makes text of ",
             "; --type sets another"},
    };
    const ki_table_column *end = table->columns + table->column_count;
    for (remark kind = 0; kind < REMARK_COUNT; kind++) {
        ki_listing listing = {0};
        for (const ki_table_column *c = table->columns; c < end; c++) {
            uint64_t cells = extent(kind, table, c);
            if (cells && (kind <= PADDED || kind == FILLED))
                ki_listing_add(&listing, "%s (%" PRIu64 ")", c->name, cells);
            else if (cells)
                ki_listing_add(&listing, "%s", c->name);
        }
        KI_TRY(ki_listing_note(&listing, words[kind][0], words[kind][1], notes, err));
    }
    for (ki_doubt doubt = KI_DOUBT_DECIMAL; doubt <= KI_DOUBT_CODES; doubt++) {
        ki_listing listing = {0};
        char why[256];
        for (const ki_table_column *c = table->columns; c < end; c++)
            if (c->reading.doubt == doubt)
                ki_listing_add(&listing, "%s", c->name);
        (void)snprintf(why, sizeof why, " stays text, because %s; %s", ki_advise(doubt).cause,
                       ki_advise(doubt).remedy);
        KI_TRY(
            ki_listing_note(&listing, listing.count > 1 ? "each of " : "column ", why, notes, err));
    }
    return KINGEST_OK;
}

kingest_status ki_table_notes(const ki_table *table, bool stored, kingest_strings *notes,
                              kingest_error *err) {
    KI_TRY(note_shards(table, notes, err));
    KI_TRY(note_rows(table, stored, notes, err));
    KI_TRY(note_near_misses(table, notes, err));
    bool dated = false;
    for (size_t i = 0; i < table->column_count; i++)
        dated |= ki_type_is_time(table->columns[i].reading.type);
    if (!dated && table->columns->rules->date_format)
        KI_TRY(
            ki_strings_add(notes, err,
                           "--date-format fits no column; one of digits alone is a number unless "
                           "--type COLUMN=date or --type COLUMN=timestamp says otherwise"));
    for (size_t i = 0; i < table->notes.count; i++)
        KI_TRY(ki_strings_add(notes, err, "%s", table->notes.items[i]));
    return note_columns(table, notes, err);
}

static kingest_status note_lack(const ki_plan *plan, const char *lack, kingest_strings *notes,
                                kingest_error *err) {
    ki_listing tables = {0};
    for (const ki_planned_table *table = plan->tables; table < plan->tables + plan->count;
         table++) {
        const ki_shard *shard = ki_first_with_header(table);
        for (size_t i = 0; shard && i < shard->lacks.count; i++) {
            if (strcmp(shard->lacks.items[i], lack) == 0) {
                ki_listing_add(&tables, "%s", table->name);
                break;
            }
        }
    }
    char after[1024];
    (void)snprintf(after, sizeof after, ": %s", lack);
    return ki_listing_note(&tables, "", after, notes, err);
}

kingest_status ki_plan_notes(const ki_plan *plan, kingest_strings *notes, kingest_error *err) {
    ki_map said = {0};
    kingest_status status = KINGEST_OK;
    for (size_t t = 0; t < plan->count; t++) {
        const ki_shard *shard = ki_first_with_header(&plan->tables[t]);
        for (size_t i = 0; shard && i < shard->lacks.count && status == KINGEST_OK; i++) {
            size_t *times = ki_map_at(&said, shard->lacks.items[i]);
            if (!times)
                status = ki_out_of_memory(err);
            else if (++*times == 1)
                status = note_lack(plan, shard->lacks.items[i], notes, err);
        }
    }
    ki_map_free(&said);
    return status;
}
