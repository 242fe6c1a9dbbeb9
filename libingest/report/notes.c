#include "report/notes.h"

#include "base/listing.h"
#include "report/model.h"

/* In fewer rows, a column is constant or unique by chance. */
enum { FEWEST_ROWS = 5, FEWEST_FOR_UNNAMED_ID = 100 };

static bool is_empty(const kingest_table *table, const kingest_column *column) {
    return table->rows_written && !column->distinct;
}

static bool is_constant(const kingest_table *table, const kingest_column *column) {
    return table->rows_written >= FEWEST_ROWS && column->distinct == 1 && !column->nulls;
}

/* id, row_id, Row ID, PassengerId and customerID, but not valid. */
static bool is_named_id(const char *name) {
    if (!ki_has_suffix(name, "id"))
        return false;
    const char *id = name + strlen(name) - 2;
    return id == name || !ki_is_letter(id[-1]) || (*id == 'I' && id[-1] >= 'a');
}

static bool is_likely_id(const kingest_table *table, const kingest_column *column) {
    ki_type type = ki_report_type(column);
    uint64_t rows = table->rows_written, tolerance = column->estimated ? rows / 50 : 0;
    if (rows < FEWEST_ROWS || column->nulls || column->distinct + tolerance < rows ||
        !(ki_type_is_integer(type) || ki_type_is_text(type)))
        return false;
    bool prose = false;
    for (size_t i = 0; i < column->first.count; i++)
        prose |= strchr(column->first.items[i], ' ') != NULL;
    return is_named_id(column->name) || (rows >= FEWEST_FOR_UNNAMED_ID && !prose);
}

kingest_status ki_notes_of_profile(kingest_table *table, kingest_error *err) {
    static const struct {
        bool (*applies)(const kingest_table *, const kingest_column *);
        const char *words;
    } kinds[] = {
        {is_empty, "empty, with only nulls: "},
        {is_constant, "constant, with one value in every row: "},
        {is_likely_id, "likely an id, unique to each row: "},
    };
    for (size_t kind = 0; kind < KI_COUNT(kinds); kind++) {
        ki_listing listing = {0};
        for (size_t i = 0; i < table->column_count; i++)
            if (kinds[kind].applies(table, &table->columns[i]))
                ki_listing_add(&listing, "%s", table->columns[i].name);
        KI_TRY(ki_listing_note(&listing, kinds[kind].words, "", &table->notes, err));
    }
    return KINGEST_OK;
}
