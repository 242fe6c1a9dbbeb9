#define ZSTD_STATIC_LINKING_ONLY /* for ZSTD_compressSequences(), which the shared library has too \
                                  */
#include "parquet/doubles.h"

#include "base/cpu.h"

#if ZSTD_VERSION_NUMBER >= 10504

#define HIGH_BYTES 0xFFFFFF0000000000U
#define MAGNITUDE 0x7FFE000000000000U /* the exponent, and three bits more */

enum { SHARED_BYTES = 5, MOST_TABLE_BITS = 15, FEWEST_VALUES = 512 };
enum { VALUES_IN_A_BLOCK = ZSTD_BLOCKSIZE_MAX / 8 };

/* Appends the matches of values[from ... to), and the end of their block. */
static ZSTD_Sequence *match_block(const char *values, uint32_t from, uint32_t to, uint32_t *table,
                                  unsigned table_bits, ZSTD_Sequence *out) {
    uint32_t covered = from * 8;
    for (uint32_t i = KI_MAX(from, 1); i < to; i++) {
        uint64_t value = ki_load64(values + (size_t)i * 8);
        uint32_t *slot =
            &table[(value << (64 - 8 * SHARED_BYTES)) * 0x9E3779B97F4A7C15U >> (64 - table_bits)];
        uint32_t earlier = *slot;
        uint64_t difference = value ^ ki_load64(values + (size_t)earlier * 8);
        unsigned length =
            (unsigned)__builtin_ctzll(difference | (uint64_t)1 << 63) / 8 + !difference;
        *slot = i;
        *out = (ZSTD_Sequence){(i - earlier) * 8, i * 8 - covered, length, 0};
        bool found = length >= SHARED_BYTES;
        /* A run, or a stretch that repeats, is one long match. */
        bool goes_on = (i * 8 == covered) & (i > from) & found;
        if (KI_UNLIKELY(goes_on && out[-1].offset == out->offset))
            out[-1].matchLength += length;
        else
            out += found;
        covered = found ? i * 8 + length : covered;
    }
    *out = (ZSTD_Sequence){0, to * 8 - covered, 0, 0};
    return out + 1;
}

/* The share, in 512ths, of values that have the `bits` of the one before, or of the first. */
static size_t alike(const char *values, size_t count, bool neighbours, uint64_t bits) {
    size_t found = 0;
    for (size_t i = 1; i < FEWEST_VALUES; i++) {
        const char *value = values + i * (count / FEWEST_VALUES) * 8;
        found += !((ki_load64(value) ^ ki_load64(neighbours ? value - 8 : values)) & bits);
    }
    return found;
}

/* Coding the bytes of such values takes most of the time, to save a twentieth. */
static bool is_noise(const char *values, size_t count, const ZSTD_Sequence *matches,
                     size_t match_count) {
    size_t matched = 0;
    for (size_t i = 0; i < match_count && matched < count / 2; i++)
        matched += matches[i].matchLength;
    return matched < count / 2 && alike(values, count, false, MAGNITUDE) < FEWEST_VALUES / 4;
}

bool ki_compress_doubles(ki_double_matcher *matcher, ZSTD_CCtx *zstd, ki_span body, size_t count,
                         char *out, size_t room, size_t *size) {
    size_t before = body.size - count * 8;
    /* A slow series, such as times, shares its high bytes too, which zstd finds better. */
    if (count < FEWEST_VALUES || before > ZSTD_BLOCKSIZE_MAX ||
        alike(body.data + before, count, true, HIGH_BYTES) > FEWEST_VALUES / 2)
        return false;
    unsigned table_bits = KI_MIN(MOST_TABLE_BITS, ki_bit_width(count));
    size_t table_size = sizeof(uint32_t) << table_bits;
    uint32_t *table = (uint32_t *)ki_buffer_reserve(&matcher->table, table_size);
    ZSTD_Sequence *first = (ZSTD_Sequence *)ki_buffer_reserve(
        &matcher->matches, (count + count / VALUES_IN_A_BLOCK + 3) * sizeof *first);
    if (!table || !first)
        return false;
    memset(table, 0, table_size);
    ZSTD_Sequence *next = first;
    if (before) /* the levels, which are better coded apart */
        *next++ = (ZSTD_Sequence){0, (unsigned)before, 0, 0};
    for (size_t from = 0; from < count; from += VALUES_IN_A_BLOCK)
        next =
            match_block(body.data + before, (uint32_t)from,
                        (uint32_t)KI_MIN(count, from + VALUES_IN_A_BLOCK), table, table_bits, next);
    size_t matches = (size_t)(next - first);
    bool noisy = before < body.size / 32 && is_noise(body.data + before, count, first, matches);
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_literalCompressionMode,
                                 noisy ? ZSTD_ps_disable : ZSTD_ps_enable);
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_hashLog, ZSTD_HASHLOG_MIN);
    /* A match may reach back to the start of the page. */
    if (ZSTD_isError(
            ZSTD_CCtx_setParameter(zstd, ZSTD_c_windowLog, (int)ki_bit_width(body.size))) ||
        ZSTD_isError(
            ZSTD_CCtx_setParameter(zstd, ZSTD_c_blockDelimiters, ZSTD_sf_explicitBlockDelimiters)))
        return false;
    *size = ZSTD_compressSequences(zstd, out, room, first, matches, body.data, body.size);
    return true;
}

#else

bool ki_compress_doubles(ki_double_matcher *matcher, ZSTD_CCtx *zstd, ki_span body, size_t count,
                         char *out, size_t room, size_t *size) {
    (void)matcher, (void)zstd, (void)body, (void)count, (void)out, (void)room, (void)size;
    return false;
}

#endif

void ki_double_matcher_free(ki_double_matcher *matcher) {
    ki_buffer_free(&matcher->table);
    ki_buffer_free(&matcher->matches);
}
