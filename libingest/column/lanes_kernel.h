/* ki_lanes_read(), for vectors of any width. */
#pragma once

#include "base/simd.h"
#include "column/lanes.h"
#include "column/quick.h"

/* One cell in each lane. Comparisons give lanes of all ones, which count as -1. */
typedef struct {
    ki_words words[4]; /* the first 32 bytes, as ki_digit_values() gives them */
    ki_words negative;
    ki_words bits; /* 8 for each byte after the sign */
    ki_words head; /* the first 8 of those */
    ki_words wrong;
} group;

#define IS(comparison) ((ki_words)(comparison))
#define OVER(words, limit) IS((ki_signed_words)(words) > (limit))

/* The compiler drops the loads that a kind does not need. */
KI_SIMD_INLINE group open_group(const char *text, const ki_cell *cells) {
    group g = {0};
    for (size_t word = 0; word < KI_COUNT(g.words); word += 2) {
        const char *from[KI_LANES];
        for (int i = 0; i < KI_LANES; i++)
            from[i] = text + cells[i].start + 8 * word;
        ki_load_pairs(from, g.words + word);
        g.words[word] ^= KI_BYTES('0');
        g.words[word + 1] ^= KI_BYTES('0');
    }
    ki_words pairs;
    memcpy(&pairs, cells, sizeof pairs);
    g.negative = IS((g.words[0] & 0xFF) == ('-' ^ '0'));
    g.bits = ((pairs >> 32) + g.negative) << 3;
    g.head = ki_shift_right(g.words[0], g.negative & 8);
    return g;
}

KI_SIMD_INLINE ki_words join(group *g, ki_words digits) {
    g->wrong |= ((digits + KI_BYTES(0x76)) | digits) & KI_BYTES(0x80);
    return ki_join_lanes(digits);
}

/* For numbers below 2^52. */
KI_SIMD_INLINE ki_reals to_reals(ki_words numbers) {
    return (ki_reals)(numbers | 0x4330000000000000U) - 0x1p52;
}

KI_SIMD_INLINE ki_words read_integers(group *g) {
    ki_words length = g->bits - (g->negative << 3); /* with the sign */
    g->wrong =
        OVER(length, 64) | OVER(8 - g->bits, 0) | (IS((g->head & 0xFF) == 0) & OVER(length, 8));
    ki_words numbers = join(g, ki_shift_left(g->head, 64 - g->bits));
    return (numbers ^ g->negative) - g->negative;
}

/* The digits of a word at which `bits` of the cell are left, and ten to the power of their count.
 */
KI_SIMD_INLINE ki_words take_digits(group *g, ki_words digits, ki_words bits, ki_words *scale) {
    ki_words unused = (64 - bits) & OVER(64 - bits, 0);
    *scale = ki_join_lanes(ki_shift_left((ki_words){0} + KI_BYTES(9), unused)) + 1;
    return join(g, ki_shift_left(digits, unused));
}

KI_SIMD_INLINE ki_words read_long_integers(group *g) {
    ki_words length = g->bits - (g->negative << 3), rest = length - 64, scale;
    g->wrong = OVER(g->bits, 19 * 8) | OVER(8 - g->bits, 0) |
               (IS((g->head & 0xFF) == 0) & OVER(length, 8));
    ki_words numbers = join(g, ki_shift_left(g->head, 64 - g->bits + (rest & OVER(rest, 0))));
    for (int word = 1; word <= 2; word++, rest -= 64) {
        ki_words digits = take_digits(g, g->words[word], rest, &scale);
        numbers = numbers * scale + digits;
    }
    g->wrong |= numbers >> 63;
    return (numbers ^ g->negative) - g->negative;
}

/* The digits in the first `bits` of the head, and the power of ten that the mark divides them by.
 * Without a mark, they must be the whole cell. */
KI_SIMD_INLINE ki_reals take_head(group *g, ki_words bits, char mark, ki_reals *power) {
    ki_words digits = ki_shift_left(g->head, 64 - bits);
    ki_words marks = IS((ki_word_bytes)digits == (uint8_t)(mark ^ '0')), place = marks & -marks;
    ki_words unmarked = IS(place == 0), before = (place - 1) & ~unmarked;
    ki_words leading_zero = IS((g->head & 0xFF) == 0) & OVER(bits, 8) &
                            IS((g->head & 0xFFFF) != (uint64_t)(mark ^ '0') << 8);
    ki_words no_digit = OVER(16 + (unmarked << 3) - bits, 0);
    g->wrong |= leading_zero | no_digit | (unmarked & (bits ^ g->bits));
    /* A 1 in the mark's place spells that power. */
    *power = to_reals(ki_join_lanes(place) - unmarked);
    return to_reals(join(g, (digits & ~((place << 8) - place) & ~before) | (digits & before) << 8));
}

KI_SIMD_INLINE ki_words read_short_reals(group *g, char mark) {
    g->head |= g->words[1] << 56 & g->negative;
    g->wrong = OVER(g->bits, 64);
    ki_reals power, digits = take_head(g, g->bits, mark, &power);
    return (ki_words)(digits / power) | g->negative << 63;
}

/* The double nearest to (high + low) / power, where all three are exact doubles and high is the
 * larger part or 0. A first quotient is a few units off, and its remainder corrects it; if a
 * slightly different correction would round another way, the lane is left to the exact method. */
KI_SIMD_INLINE ki_reals divide_exactly(group *g, ki_reals high, ki_reals low, ki_reals power) {
    ki_reals inverse = 1 / power;
    ki_reals sum = high + low, lost = low - (sum - high), quotient = sum * inverse;
    ki_reals correction = (ki_less_product(sum, quotient, power) + lost) * inverse;
    ki_reals result = quotient + correction * (1 + 0x1p-40);
    g->wrong |= IS(result != quotient + correction * (1 - 0x1p-40));
    return result;
}

KI_SIMD_INLINE ki_words read_long_reals(group *g, char mark) {
    /* The first 8 bytes hold the sign, the mark and 6 or 7 digits; two more words hold the rest. */
    ki_words rest = g->bits - (g->negative << 3) - 64, over = OVER(rest, 0);
    g->wrong = OVER(rest, 128);
    ki_reals power, first = take_head(g, g->bits - (rest & over), mark, &power);
    ki_words scales[2];
    ki_reals second = to_reals(take_digits(g, g->words[1], rest, &scales[0]));
    ki_reals third = to_reals(take_digits(g, g->words[2], rest - 64, &scales[1]));
    ki_reals second_scale = to_reals(scales[0]), third_scale = to_reals(scales[1]);
    power *= second_scale * third_scale;
    /* 15 digits are exact. Their product with the last scale is not, but what it loses is. */
    ki_reals leading = first * second_scale + second, high = leading * third_scale;
    ki_reals low = third - ki_less_product(high, leading, third_scale);
    g->wrong |= IS(power > 1e22);
    return (ki_words)divide_exactly(g, high, low, power) | g->negative << 63;
}

KI_SIMD_INLINE size_t read_groups(ki_lanes_kind kind, const ki_cells *cells, size_t row, char mark,
                                  ki_value *out) {
    const char *text = cells->text;
    const ki_cell *from = cells->cells + row;
    size_t done = 0;
    for (size_t count = cells->count - row; done < count && count >= KI_LANES; done += KI_LANES) {
        done = KI_MIN(done, count - KI_LANES); /* the last group overlaps the one before */
        group g = open_group(text, from + done);
        ki_words values = kind == KI_LANES_INTEGER        ? read_integers(&g)
                          : kind == KI_LANES_LONG_INTEGER ? read_long_integers(&g)
                          : kind == KI_LANES_SHORT_REAL   ? read_short_reals(&g, mark)
                                                          : read_long_reals(&g, mark);
        memcpy(out + done, &values, sizeof values);
        unsigned wrong = ki_nonzero(g.wrong);
        if (wrong)
            return done + (size_t)__builtin_ctz(wrong);
    }
    return done;
}

KI_SIMD_INLINE size_t read_lanes(ki_lanes_kind kind, const ki_cells *cells, size_t row, char mark,
                                 ki_value *out) {
    if (kind == KI_LANES_INTEGER)
        return read_groups(KI_LANES_INTEGER, cells, row, mark, out);
    if (kind == KI_LANES_LONG_INTEGER)
        return read_groups(KI_LANES_LONG_INTEGER, cells, row, mark, out);
    if (kind == KI_LANES_SHORT_REAL)
        return read_groups(KI_LANES_SHORT_REAL, cells, row, mark, out);
    return read_groups(KI_LANES_LONG_REAL, cells, row, mark, out);
}

size_t ki_lanes_read_wide(ki_lanes_kind kind, const ki_cells *cells, size_t row, char mark,
                          ki_value *out);
