#include "store/guess.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

/* Java, and so Spark, takes the digits of any script for a number. These are their zeros. */
static bool starts_with_foreign_digit(const char *text) {
    static const uint16_t zeros[] = {
        0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6,
        0x0C66, 0x0CE6, 0x0D66, 0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090,
        0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90, 0x1B50, 0x1BB0, 0x1C40,
        0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0, 0xFF10,
    };
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF0)
        return false;
    unsigned character = (bytes[0] & 0x1FU) << 6 | (bytes[1] & 0x3FU);
    if (bytes[0] >= 0xE0)
        character = character << 6 | (bytes[2] & 0x3FU);
    for (size_t i = 0; i < KI_COUNT(zeros); i++)
        if (character - zeros[i] < 10)
            return true;
    return false;
}

static bool is_special_word(const char *text) {
    static const char *const words[] = {
        "null", "true", "false", "nan", "inf", "infinity", "epoch", "__HIVE_DEFAULT_PARTITION__",
    };
    for (size_t i = 0; i < KI_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

/* Wider than any reader's idea of a number, date or time: 1e3, 2f, 1_000, 0x1F, 2020-1-2 (BC). */
static bool could_be_number(const char *text) {
    if (!ki_is_digit(*text))
        return starts_with_foreign_digit(text);
    const char *rest = text + strspn(text, "0123456789.,:_+-/ eETZ");
    if (!*rest || (!rest[1] && strchr("dDfF", *rest)))
        return true;
    if (text[0] == '0' && strchr("xXbB", text[1]))
        return !text[2 + strspn(text + 2, "0123456789abcdefABCDEF_.pP+-")];
    const char *second = text + strspn(text, "0123456789");
    return fnmatch("[-/ \\\\][0-9]*[-/ \\\\][0-9]*", second, 0) == 0;
}

bool ki_reader_misreads(ki_type type, const char *value) {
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
    if (*value == ' ' || ki_has_suffix(value, " "))
        return true;
    const char *bare = value + strspn(value, "+-.");
    return is_special_word(bare) || could_be_number(bare);
}
