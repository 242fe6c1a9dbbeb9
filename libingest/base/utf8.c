#include "base/utf8.h"

#include "base/buffer.h"
#include "base/cpu.h"

enum { STRETCH = 256, CONTEXT = 3 };

/* Whether byte `c` cannot follow the three before it. No branches, so that it vectorizes. */
KI_INLINE uint8_t misplaced(uint8_t c, uint8_t back1, uint8_t back2, uint8_t back3) {
    uint8_t must_continue = (back1 >= 0xC0) | (back2 >= 0xE0) | (back3 >= 0xF0);
    uint8_t continues = (c & 0xC0) == 0x80;
    uint8_t never = ((c & 0xFE) == 0xC0) | (c > 0xF4);
    uint8_t overlong = ((back1 == 0xE0) & (c < 0xA0)) | ((back1 == 0xF0) & (c < 0x90));
    uint8_t no_character = ((back1 == 0xED) & (c > 0x9F)) | ((back1 == 0xF4) & (c > 0x8F));
    return (uint8_t)((must_continue ^ continues) | never | overlong | no_character);
}

/* Passes whole stretches from `at`, which is at least CONTEXT, and returns where it stopped. */
KI_VECTORIZED static size_t skip_valid(const uint8_t *bytes, size_t at, size_t size) {
    for (; at + STRETCH <= size; at += STRETCH) {
        const uint8_t *here = bytes + at;
        uint64_t high = here[-1] | here[-2] | here[-3];
        for (int i = 0; i < STRETCH; i += 8)
            high |= ki_load64(here + i);
        if (!(high & 0x8080808080808080U))
            continue;
        uint8_t wrong = 0;
        for (int i = 0; i < STRETCH; i++)
            wrong |= misplaced(here[i], here[i - 1], here[i - 2], here[i - 3]);
        if (wrong)
            break;
    }
    return at;
}

size_t ki_utf8_valid_length(const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    /* One step past the end, with a 0, finds a character that is cut short. */
    for (size_t at = 0; at <= size; at++) {
        if (at == CONTEXT)
            at = skip_valid(bytes, at, size);
        uint8_t back1 = at > 0 ? bytes[at - 1] : 0, back2 = at > 1 ? bytes[at - 2] : 0;
        uint8_t back3 = at > 2 ? bytes[at - 3] : 0;
        if (misplaced(at < size ? bytes[at] : 0, back1, back2, back3))
            return at - (back1 >= 0xC0 ? 1 : back2 >= 0xE0 ? 2 : back3 >= 0xF0 ? 3 : 0);
    }
    return size;
}

size_t ki_utf8_cut(const char *text, size_t size, size_t limit) {
    if (size <= limit)
        return size;
    while (limit && (text[limit] & 0xC0) == 0x80)
        limit--;
    return limit;
}

KI_VECTORIZED static size_t count_byte(const char *text, size_t size, char byte) {
    enum { LANES = 32, ROUNDS = 255 };
    size_t count = 0, at = 0;
    while (size - at >= LANES) {
        uint8_t lanes[LANES] = {0};
        for (size_t round = KI_MIN(ROUNDS, (size - at) / LANES); round; round--, at += LANES)
            for (size_t i = 0; i < LANES; i++)
                lanes[i] += text[at + i] == byte;
        for (size_t i = 0; i < LANES; i++)
            count += lanes[i];
    }
    for (; at < size; at++)
        count += text[at] == byte;
    return count;
}

size_t ki_count_byte(const char *text, size_t size, char byte) {
    return count_byte(text, size, byte);
}
