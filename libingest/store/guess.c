#include "store/guess.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

#define DIGITS "0123456789"

/* Spark and Polars take the digits of any script for a number. */
static bool is_foreign_digit(unsigned character) {
    static const uint16_t zeros[] = {
        0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6,
        0x0C66, 0x0CE6, 0x0D66, 0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090,
        0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90, 0x1B50, 0x1BB0, 0x1C40,
        0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0, 0xFF10,
    };
    for (size_t i = 0; i < KI_COUNT(zeros); i++)
        if (character - zeros[i] < 10)
            return true;
    /* Dozens more lie among the rare scripts. */
    return (character >= 0x10000 && character < 0x1F000) || character - 0x1FBF0 < 10;
}

/* Copies as much as fits, with 0 for each foreign digit. */
static void fold_digits(const char *text, char *out, size_t room) {
    for (const uint8_t *at = (const uint8_t *)text; *at && room > 1; room--) {
        unsigned more = *at >= 0xF0 ? 3 : *at >= 0xE0 ? 2 : *at >= 0xC0;
        unsigned character = *at++ & (more ? 0x3FU >> more : 0xFFU);
        for (; more && *at; more--)
            character = character << 6 | (*at++ & 0x3FU);
        *out++ = (char)(character < 0x80 ? character : is_foreign_digit(character) ? '0' : '?');
    }
    *out = '\0';
}

static const char *unsigned_part(const char *text) {
    return text + strspn(text, "+-.");
}

static bool is_among(const char *text, const char *const *words) {
    for (; *words; words++)
        if (strcasecmp(unsigned_part(text), *words) == 0)
            return true;
    return false;
}

/* DuckDB makes dates of these. */
static bool is_date_word(const char *text) {
    return is_among(text, (const char *const[]){"inf", "infinity", "epoch", NULL});
}

/* Wider than any reader's idea of a number, date or time: 1e3, 2f, 1_000, 0x1F, 2020-1-2 (BC). */
static bool could_be_number(const char *value) {
    char text[256];
    fold_digits(unsigned_part(value), text, sizeof text);
    if (!ki_is_digit(*text))
        return false;
    const char *rest = text + strspn(text, DIGITS ".,:_+-/ eETZ");
    if (!*rest || (!rest[1] && strchr("dDfF", *rest)))
        return true;
    if (text[0] == '0' && strchr("xXbB", text[1]))
        return !text[2 + strspn(text + 2, DIGITS "abcdefABCDEF_.pP+-")];
    return fnmatch("[-/. \\\\][0-9]*[-/. \\\\][0-9]*", text + strspn(text, DIGITS), 0) == 0;
}

bool ki_reader_misreads(ki_type type, const char *value) {
    static const char *const words[] = {"null", "true", "false", "nan", KI_HIVE_NULL, NULL};
    if (ki_type_is_integer(type)) { /* pyarrow leaves larger ones as text */
        long long number = strtoll(value, NULL, 10);
        return number < INT32_MIN || number > INT32_MAX;
    }
    if (type == KI_DATE) /* Spark's calendar changes in 1582 */
        return strcmp(value, "1583") < 0;
    if (!ki_type_is_text(type))
        return true;
    for (const char *c = value; *c; c++)
        if ((uint8_t)*c < ' ')
            return true;
    /* Some trim it before they guess. */
    return *value == ' ' || ki_has_suffix(value, " ") || is_among(value, words) ||
           is_date_word(value) || could_be_number(value);
}

bool ki_reader_stumbles(ki_type type, const char *value) {
    enum { DIGITS_OF_AN_INT64 = 18 };
    size_t digits = strspn(value, DIGITS);
    bool short_integer = !value[digits] && digits <= DIGITS_OF_AN_INT64;
    return is_date_word(value) || strcasecmp(value, KI_HIVE_NULL) == 0 ||
           (ki_type_is_text(type) && !short_integer && could_be_number(value));
}
