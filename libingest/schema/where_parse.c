/* COL = V, COL in A,B, COL in @FILE, COL is null. Names and values may be quoted. */
#include <stdlib.h>
#include <strings.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "schema/where.h"

#define LONGEST_LIST (1024 * KI_MIB)

/* Longer spellings come first. A space stands for one or more. */
static const struct {
    const char *spelling;
    unsigned operation;
} operators[] = {
    {"!=", KI_NOT_IN},
    {"<>", KI_NOT_IN},
    {"==", KI_IN},
    {"<=", KI_BELOW | KI_LEVEL},
    {">=", KI_ABOVE | KI_LEVEL},
    {"=", KI_IN},
    {"<", KI_BELOW},
    {">", KI_ABOVE},
    {" is not null", KI_NOT_NULL},
    {" is null", KI_IS_NULL},
    {" not in ", KI_NOT_IN},
    {" in ", KI_IN},
};

typedef struct {
    const char *start; /* NULL if there is none */
    const char *end;
    unsigned operation;
    bool worded;
} found_operator;

typedef struct {
    ki_where *where;
    const ki_rules *rules;
    ki_buffer word;
    kingest_error *err;
} parser;

static kingest_status refuse(const parser *p, const char *why) {
    return ki_fail(p->err, KINGEST_EUSAGE, "--where '%s' %s", p->where->text, why);
}

static const char *after_spaces(const char *text) {
    return text + strspn(text, " \t");
}

static const char *after_spelling(const char *text, const char *spelling) {
    for (; *spelling; spelling++) {
        if (*spelling == ' ' ? !ki_is_space(*text) : strncasecmp(text, spelling, 1) != 0)
            return NULL;
        text = *spelling == ' ' ? after_spaces(text) : text + 1;
    }
    return text;
}

static found_operator operator_at(const char *text) {
    for (size_t i = 0; i < KI_COUNT(operators); i++) {
        const char *end = after_spelling(text, operators[i].spelling);
        if (end && (operators[i].operation < KI_IS_NULL || !*after_spaces(end)))
            return (found_operator){text, end, operators[i].operation, ki_is_space(*text)};
    }
    return (found_operator){0};
}

/* The first, unless that is the "in" of a name such as "Price in USD > 5". */
static found_operator find_operator(const char *text) {
    found_operator first = {0};
    for (const char *at = text; *at; at = ki_is_space(*at) ? after_spaces(at) : at + 1) {
        if (first.start && strchr("'\"@([", *first.end))
            break;
        found_operator here = operator_at(at);
        if (here.start && !here.worded && (!first.start || ki_is_space(at[-1])))
            return here;
        if (here.operation >= KI_IS_NULL || (here.start && !first.start))
            first = here;
    }
    return first;
}

/* Puts the text within the quotes that start `text` in the parser's word, and returns what follows
 * them. NULL if it is not quoted. */
static const char *read_quoted(parser *p, ki_span text, const char *quotes) {
    p->word.size = 0;
    if (!text.size || !*text.data || !strchr(quotes, *text.data))
        return NULL;
    for (const char *at = text.data + 1, *end = text.data + text.size; at < end; at++) {
        if (*at == *text.data && (++at == end || *at != *text.data))
            return at;
        ki_buffer_byte(&p->word, *at);
    }
    return NULL;
}

/* Takes a whole value, quoted or not, as the parser's word. Returns whether it was quoted. */
static bool read_word(parser *p, ki_span text, const char *quotes) {
    text = ki_span_trim(text);
    if (read_quoted(p, text, quotes) == text.data + text.size)
        return true;
    p->word.size = 0;
    ki_buffer_append(&p->word, text.data, text.size);
    return false;
}

static ki_meanings word_meanings(parser *p) {
    ki_rules rules = ki_rules_for_typed(ki_buffer_string(&p->word), p->rules);
    if (!p->word.size || p->word.failed)
        return (ki_meanings){0};
    return ki_cell_meanings((ki_span){p->word.data, p->word.size}, &rules, false);
}

static kingest_status add_word(parser *p) {
    ki_meanings meanings = word_meanings(p);
    KI_TRY(ki_buffer_check(&p->word, p->err));
    if (!p->word.size)
        return refuse(p, "has an empty value. COL is null finds empty cells");
    ki_set *values = &p->where->values;
    char room[KI_LONGEST_VALUE];
    p->where->has_meanings |= meanings.count == 1;
    if (ki_set_add(values, (ki_span){p->word.data, p->word.size}) == KI_NOT_IN_SET ||
        (meanings.count == 1 &&
         ki_set_add(values, ki_meaning_key(meanings.items[0], room)) == KI_NOT_IN_SET))
        return ki_out_of_memory(p->err);
    return KINGEST_OK;
}

static kingest_status read_list(parser *p, ki_span list) {
    if ((*list.data == '(' && ki_span_has_suffix(list, ")")) ||
        (*list.data == '[' && ki_span_has_suffix(list, "]")))
        list = (ki_span){list.data + 1, list.size - 2};
    for (const char *at = list.data, *end = at + list.size, *next; at <= end; at = next + 1) {
        ki_span rest = ki_span_trim((ki_span){at, (size_t)(end - at)});
        const char *closed = read_quoted(p, rest, "'\"");
        for (next = closed ? closed : at; next < end && *next != ',';)
            next++;
        (void)read_word(p, (ki_span){at, (size_t)(next - at)}, "'\"");
        KI_TRY(add_word(p));
    }
    return KINGEST_OK;
}

/* A header that has the column among others. */
static bool is_table_header(const char *line, const char *column) {
    for (const char *at = line; (at = strcasestr(at, column)); at++) {
        const char *after = at + strlen(column);
        if ((at == line || strchr(",;\t\"", at[-1])) && strchr(",;\t\"", *after) &&
            strcasecmp(line, column) != 0)
            return true;
    }
    return false;
}

static kingest_status read_lines(parser *p, const char *path, ki_span text) {
    if (ki_utf8_valid_length(text.data, text.size) < text.size || memchr(text.data, 0, text.size))
        return ki_fail(p->err, KINGEST_EUSAGE, "%s, the list for --where, is not UTF-8 text", path);
    for (const char *at = text.data, *end; *at; at = end + (*end != '\0')) {
        end = at + strcspn(at, "\r\n");
        (void)read_word(p, (ki_span){at, (size_t)(end - at)}, "\"");
        if (at == text.data && is_table_header(ki_buffer_string(&p->word), p->where->column))
            return ki_fail(p->err, KINGEST_EUSAGE,
                           "%s has several columns, and --where takes one value to a line", path);
        if (p->word.size || p->word.failed)
            KI_TRY(add_word(p));
    }
    return KINGEST_OK;
}

static kingest_status read_list_file(parser *p, ki_span name) {
    (void)read_word(p, name, "'\"");
    char *path = ki_buffer_take(&p->word);
    ki_buffer file = {0};
    kingest_status status =
        path ? ki_read_file(path, LONGEST_LIST, &file, p->err) : ki_out_of_memory(p->err);
    const char *text = ki_buffer_string(&file);
    if (status == KINGEST_OK)
        status = file.failed ? ki_out_of_memory(p->err)
                             : read_lines(p, path, ki_without_bom((ki_span){text, file.size}));
    p->where->digest = file.size ? ki_hash_text((ki_span){text, file.size}) : 0;
    ki_buffer_free(&file);
    free(path);
    return status;
}

static bool joins_conditions(const char *value) {
    static const char *const joints[] = {" and ", " or ", "&", "|"};
    for (size_t i = 0; i < KI_COUNT(joints); i++) {
        const char *joint = strcasestr(value, joints[i]);
        found_operator next = joint ? find_operator(joint + 1) : (found_operator){0};
        if (next.start && strchr(value, ' ') && (!next.worded || next.operation >= KI_IS_NULL))
            return true;
    }
    return false;
}

static kingest_status read_operand(parser *p, found_operator found) {
    ki_span operand = ki_span_trim(ki_span_of(found.end));
    if (found.operation >= KI_IS_NULL)
        return KINGEST_OK;
    if (found.worded && *operand.data == '@')
        return read_list_file(p, (ki_span){operand.data + 1, operand.size - 1});
    if (!read_word(p, operand, "'\"") && joins_conditions(operand.data))
        return refuse(p, "has several conditions. Give each its own --where, and all must hold; or "
                         "quote the value");
    if (found.operation >= KI_IN)
        return found.worded ? read_list(p, operand) : add_word(p);
    ki_meanings meanings = word_meanings(p);
    KI_TRY(ki_buffer_check(&p->word, p->err));
    if (meanings.count != 1 || meanings.items->type == KI_BOOL)
        return refuse(p, "must compare with a number such as 1.5 or a date such as 2024-01-31");
    p->where->bound = meanings.items[0];
    return KINGEST_OK;
}

static kingest_status parse(parser *p) {
    const char *text = after_spaces(p->where->text);
    const char *closed = read_quoted(p, ki_span_of(text), "'\"`");
    found_operator found = find_operator(closed ? closed : text);
    if (found.start)
        (void)read_word(p, (ki_span){text, (size_t)(found.start - text)}, "'\"`");
    KI_TRY(ki_buffer_check(&p->word, p->err));
    if (!found.start || !p->word.size)
        return refuse(p, "is none of COL = V (or !=, <, <=, >, >=), COL in A,B, COL in @FILE, "
                         "COL is null and COL is not null");
    p->where->operation = found.operation;
    p->where->column = ki_buffer_take(&p->word);
    return p->where->column ? read_operand(p, found) : ki_out_of_memory(p->err);
}

kingest_status ki_where_parse(const char *text, const ki_rules *rules, ki_where *out,
                              kingest_error *err) {
    *out = (ki_where){.text = text};
    parser p = {out, rules, .err = err};
    kingest_status status = parse(&p);
    for (const char *at = text; *at; at++)
        out->digest = ki_hash_pair(out->digest, (uint8_t)*at);
    ki_buffer_free(&p.word);
    return status;
}

void ki_where_free(ki_where *where) {
    free(where->column);
    ki_set_free(&where->values);
}
