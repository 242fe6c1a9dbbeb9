#include "csv/sniff.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "csv/block.h"
#include "csv/sniffer.h"

/* CR, if no LF stands outside quotes but maybe as the last byte. */
static char find_newline(ki_span text) {
    bool quoted = false, cr = false, quoted_lf = false;
    for (size_t i = 0; i < text.size; i++) {
        quoted ^= text.data[i] == '"';
        bool lf = text.data[i] == '\n';
        if (lf && (!cr || (i + 1 < text.size && !quoted)))
            return '\n';
        quoted_lf |= lf && quoted;
        cr |= text.data[i] == '\r' && i + 1 < text.size && text.data[i + 1] != '\n' &&
              text.data[i + 1] != '\r';
    }
    return cr && !(quoted && quoted_lf) ? '\r' : '\n';
}

/* The first MiB, or as much more as it takes to see a few lines. */
static kingest_status read_head(ki_sniffer *s, ki_replay *replay, kingest_error *err) {
    for (size_t size = s->hints->glance ? 16 * KI_KIB : KI_MIB;;
         size = KI_MIN(2 * size, KI_LONGEST_HEAD)) {
        KI_TRY(ki_replay_peek(replay, size, &s->text, err));
        s->whole = s->text.size < size;
        s->newline = find_newline(s->text);
        size_t lines = ki_count_byte(s->text.data, s->text.size, s->newline);
        if (s->whole || lines >= s->hints->skip_lines + (size < KI_REPLAY_SIZE ? 3 : 1))
            break;
        if (size == KI_LONGEST_HEAD)
            return ki_fail(err, KINGEST_EDATA,
                           "%s: line %zu does not end within the limit of 64 MiB", s->path,
                           lines + 1);
    }
    while (!s->whole && s->text.data[s->text.size - 1] != s->newline)
        s->text.size--;
    s->head = s->text;
    s->offset = s->text.size - ki_without_bom(s->text).size;
    for (uint64_t line = 0; line < s->hints->skip_lines && s->offset < s->text.size; line++) {
        const char *end = memchr(s->text.data + s->offset, s->newline, s->text.size - s->offset);
        s->offset = end ? (size_t)(end + 1 - s->text.data) : s->text.size;
    }
    if (s->hints->skip_lines && s->text.size && s->offset == s->text.size)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s has no line after the %" PRIu64 " that --skip-lines skips", s->path,
                       s->hints->skip_lines);
    s->text = (ki_span){s->text.data + s->offset, s->text.size - s->offset};
    return KINGEST_OK;
}

/* Some writers leave the space out before a quote. */
static bool spaced_throughout(const ki_sample *sample, const ki_outline *outline) {
    size_t spaces = 0, quotes = 0;
    for (const ki_sample_record *r = sample->records + outline->top;
         r < sample->records + sample->count; r++) {
        const uint32_t *marks = (const uint32_t *)sample->marks.data + r->first_mark;
        for (size_t i = 1; i < r->filled; i++) {
            char first = sample->text.data[marks[i]];
            if (first != ' ' && first != sample->dialect.quote && marks[i + 1] - marks[i] > 1)
                return false;
            spaces += first == ' ';
            quotes += first == sample->dialect.quote && r == sample->records + outline->top;
        }
    }
    return spaces && !quotes;
}

static kingest_status try_dialect(ki_sniffer *s, ki_dialect dialect, kingest_error *err) {
    KI_TRY(ki_sample_split(&s->sample, &dialect, s->text, s->whole, err));
    if (s->sample.quotes_fail_trial) {
        dialect.quote = 0;
        dialect.quote_on_trial = false;
        KI_TRY(ki_sample_split(&s->sample, &dialect, s->text, s->whole, err));
    }
    s->rules.semicolons = strcmp(dialect.delimiter, ";") == 0;
    KI_TRY(ki_outline_find(&s->sample, &s->rules, !s->hints->skip_given, &s->outline, err));
    if (dialect.skip_space && !spaced_throughout(&s->sample, &s->outline))
        s->outline.score = 0;
    return KINGEST_OK;
}

static ki_dialect dialect_with(const ki_sniffer *s, const char *separator) {
    ki_dialect dialect = s->hints->dialect;
    if (!dialect.delimiter_size) {
        dialect.delimiter[0] = separator[0];
        dialect.delimiter_size = 1;
        dialect.skip_space = separator[1] == ' ';
    }
    if (!s->hints->quote_given) {
        dialect.quote = '"';
        dialect.quote_on_trial = strcmp(dialect.delimiter, "\t") == 0;
    }
    dialect.newline = s->newline;
    return dialect;
}

/* Leaves the sample split by the winner. Ties go to the separator that is rarer in text. */
static kingest_status pick_dialect(ki_sniffer *s, kingest_error *err) {
    static const char *const separators[] = {"\t", ";", "|", ", ", ","};
    const char *best = NULL, *latest = NULL;
    double best_score = 0;
    for (size_t i = 0; i < KI_COUNT(separators) && !s->hints->dialect.delimiter_size; i++) {
        if (!memmem(s->text.data, s->text.size, separators[i], strlen(separators[i])))
            continue;
        KI_TRY(try_dialect(s, dialect_with(s, latest = separators[i]), err));
        if (s->outline.score > best_score) {
            best = latest;
            best_score = s->outline.score;
        }
    }
    if (!best || best != latest)
        KI_TRY(try_dialect(s, dialect_with(s, best ? best : ki_separator_by_name(s->path)), err));
    if (s->outline.score <= 0) {
        s->outline = (ki_outline){.width = 1, .filled = 1};
        while (s->outline.top < s->sample.count && !s->sample.records[s->outline.top].filled)
            s->outline.top++;
    }
    return KINGEST_OK;
}

/* Most files show at a glance a row of words above rows of the same width, and the rest of the
 * first MiB would only cost time. */
static kingest_status judge_dialect(ki_sniffer *s, kingest_error *err) {
    enum { GLANCE = 32 * KI_KIB, LEAST_ROWS = 8 };
    ki_span all = s->text;
    bool whole = s->whole;
    if (all.size <= GLANCE)
        return pick_dialect(s, err);
    s->text.size = GLANCE;
    s->whole = false;
    KI_TRY(pick_dialect(s, err));
    s->text = all;
    s->whole = whole;
    bool plain = s->sample.count >= LEAST_ROWS && !s->sample.dialect.skip_space &&
                 !ki_sniffer_may_see_commas(s) &&
                 ki_outline_is_plain(&s->sample, &s->outline, &s->rules);
    return plain ? KINGEST_OK : pick_dialect(s, err);
}

kingest_status ki_sniff(ki_replay *replay, const char *path, const ki_sniff_hints *hints,
                        ki_layout *out, kingest_strings *notes, kingest_error *err) {
    ki_sniffer s = {.path = path, .hints = hints, .notes = notes, .rules = hints->rules};
    *out = (ki_layout){0};
    kingest_status status = read_head(&s, replay, err);
    if (status == KINGEST_OK)
        status = judge_dialect(&s, err);
    if (status == KINGEST_OK && s.outline.top < s.sample.count)
        status = ki_sniffer_lay_out(&s, out, err);
    else if (status == KINGEST_OK && !s.whole)
        status = ki_fail(err, KINGEST_EDATA,
                         "%s has no whole row in its first MiB: a quote is left "
                         "open, or the lines are blank. Try --quote none or --skip-lines",
                         path);
    /* Last, so that `regular` tells a table in another encoding from a file that is none. */
    if (ki_check_utf8(s.head, s.newline, 1, path, err) != KINGEST_OK)
        status = KINGEST_EDATA;
    ki_sample_free(&s.sample);
    return status;
}
