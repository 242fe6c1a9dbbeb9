/* ki_scan_records() and ki_skim_records(), for vectors of any width. */
#pragma once

#include "base/simd.h"
#include "base/utf8.h"
#include "csv/scan.h"

typedef uint32_t eight_marks __attribute__((vector_size(32)));

/* For each byte of a mask, the marks that its bits stand for. */
extern eight_marks ki_marks_of_byte[256];

/* Writes past the last mark rather than branch on how many there are. The density of the `count`
 * in `bytes` so far is steady enough to predict, which that of one mask is not. */
KI_SIMD_INLINE void write_marks(uint32_t *to, uint64_t bits, uint32_t base, size_t count,
                                size_t bytes) {
#if KI_LANES == 8
    ki_write_bit_numbers(to, bits, base + 1, count * 5 > bytes);
#else
    if (count * 14 > bytes) {
        for (unsigned i = 0; i < 64; i += 8) {
            uint8_t byte = (uint8_t)(bits >> i);
            eight_marks marks = ki_marks_of_byte[byte] + (base + i);
            memcpy(to, &marks, sizeof marks);
            to += __builtin_popcount(byte);
        }
        return;
    }
    do {
        for (int i = 0; i < 4; i++, bits &= bits - 1)
            *to++ = base + 1 + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    } while (bits);
#endif
}

/* For each newline, `count` plus the number of ends before it. Also writes past the last. */
KI_SIMD_INLINE void write_line_ends(uint32_t *to, uint64_t newlines, uint64_t ends,
                                    uint32_t count) {
#if KI_LANES == 8
    if (__builtin_popcountll(newlines) > 2) {
        ki_write_bit_numbers(to, _pext_u64(newlines, ends), count, false);
        return;
    }
#endif
    do {
        for (int i = 0; i < 2; i++, newlines &= newlines - 1)
            *to++ = count + (uint32_t)__builtin_popcountll(ends & (newlines - 1) & ~newlines);
    } while (newlines);
}

/* What the previous 64 bytes left open, as bits of these 64. */
typedef struct {
    uint64_t escaped;
    uint64_t in_delimiter; /* its later bytes */
    uint64_t after_delimiter;
    uint64_t starts; /* of fields, or after a closing quote: where a quote may open */
    uint64_t inside; /* all ones within quotes */
    uint64_t closed;
    uint64_t closed_then_cr;
} carry;

/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t lines;      /* every newline */
    uint64_t newlines;   /* those that end a record, before any that is wrong */
    uint64_t delimiters; /* their first bytes */
    uint64_t quotes;
    uint64_t escapes; /* or doubled quotes */
    uint64_t wrong;   /* after a closing quote */
} masks;

/* The bytes that follow an escape which is not itself escaped. */
KI_SIMD_INLINE uint64_t find_escaped(carry *c, uint64_t escapes) {
    const uint64_t odd = 0xAAAAAAAAAAAAAAAAU;
    escapes &= ~c->escaped;
    /* The subtraction flips the runs that start on an even bit, so that in every run each second
     * byte is set, and so is the byte after a run of odd length. */
    uint64_t alternate = ((escapes << 1 | odd) - escapes) ^ odd;
    uint64_t escaped = alternate ^ (escapes | c->escaped);
    c->escaped = (alternate & escapes) >> 63;
    return escaped;
}

/* Of the first bytes of a long delimiter, keeps those that the rest follows, without overlaps. */
KI_SIMD_INLINE uint64_t find_long(carry *c, const ki_dialect *dialect, const char *text,
                                  uint64_t firsts) {
    size_t size = dialect->delimiter_size;
    for (size_t i = 1; i < size; i++)
        firsts &= ki_mask_equal(text + i, dialect->delimiter[i]);
    uint64_t found = 0, whole = ((uint64_t)1 << size) - 1;
    for (firsts &= ~c->in_delimiter; firsts; firsts &= ~((firsts & -firsts) * whole))
        found |= firsts & -firsts;
    uint64_t late = found >> (64 - size) >> 1; /* one at most */
    c->in_delimiter = late ? 2 * late - 1 : 0;
    return found;
}

/* The bytes that begin a field, given the delimiters and line ends outside quotes. */
KI_SIMD_INLINE uint64_t find_starts(const carry *c, carry *next, const ki_dialect *dialect,
                                    const char *text, const masks *m, bool unusual) {
    size_t size = unusual ? dialect->delimiter_size : 1;
    uint64_t starts = m->newlines << 1 | m->delimiters << size | c->starts;
    next->starts = m->newlines >> 63 | m->delimiters >> (64 - size);
    if (!unusual || !dialect->skip_space)
        return starts;
    uint64_t spaces = (m->delimiters << 1 | c->after_delimiter) & ki_mask_equal(text, ' ');
    next->after_delimiter = m->delimiters >> 63;
    next->starts |= spaces >> 63;
    return starts | spaces << 1;
}

/* Takes out what is within quotes. A quote in the middle of a bare field is text, which changes
 * the meaning of all the later ones, so each such quote costs another round. */
KI_SIMD_INLINE void follow_quotes(carry *c, const ki_dialect *dialect, const char *text, masks *m,
                                  bool unusual) {
    for (const masks all = *m;;) {
        uint64_t inside = ki_prefix_xor(m->quotes) ^ c->inside, closes = m->quotes & ~inside;
        m->newlines = all.newlines & ~inside;
        m->delimiters = all.delimiters & ~inside;
        carry next = *c;
        uint64_t starts = find_starts(c, &next, dialect, text, m, unusual);
        uint64_t after_close = closes << 1 | c->closed;
        uint64_t stray = m->quotes & inside & ~(starts | after_close);
        if (KI_UNLIKELY(stray)) {
            m->quotes ^= stray & -stray;
            continue;
        }
        uint64_t strange = after_close & ~(m->newlines | m->delimiters | m->quotes);
        uint64_t crs = strange & ki_mask_equal(text, '\r');
        m->wrong = (strange & ~crs) | ((crs << 1 | c->closed_then_cr) & ~m->newlines);
        m->escapes |= after_close & m->quotes;
        next.inside = 0 - (inside >> 63);
        next.closed = closes >> 63;
        next.closed_then_cr = crs >> 63;
        *c = next;
        return;
    }
}

/* `unusual` allows an escape, a long delimiter or a space after it. `quoting` says that there has
 * been a quote: a branch on each mask's own would be badly predicted. */
KI_SIMD_INLINE masks classify(carry *c, const ki_dialect *dialect, const char *text, bool unusual,
                              bool *quoting) {
    const uint64_t newlines = ki_mask_equal(text, dialect->newline);
    masks m = {newlines, newlines, ki_mask_equal(text, dialect->delimiter[0]),
               .quotes = dialect->quote ? ki_mask_equal(text, dialect->quote) : 0};
    if (unusual && dialect->escape) {
        m.escapes = ki_mask_equal(text, dialect->escape);
        uint64_t escaped = find_escaped(c, m.escapes);
        m.newlines &= ~escaped;
        m.delimiters &= ~escaped;
        m.quotes &= ~escaped;
    }
    if (unusual && dialect->delimiter_size > 1)
        m.delimiters = find_long(c, dialect, text, m.delimiters);
    *quoting |= m.quotes != 0;
    if (unusual || *quoting)
        follow_quotes(c, dialect, text, &m, unusual);
    else
        c->starts = (m.newlines | m.delimiters) >> 63;
    m.newlines &= (m.wrong - 1) & ~m.wrong;
    return m;
}

KI_SIMD_INLINE void scan_records(const ki_dialect dialect, ki_scan *scan, bool unusual) {
    uint32_t *marks = scan->marks, *line_end = scan->line_ends;
    size_t count = 1;
    carry c = {.starts = 1};
    masks seen = {0};
    bool quoting = false;
    marks[0] = (uint32_t)scan->start;
    for (size_t at = scan->start, size = scan->size; at < size && !seen.wrong; at += 64) {
        masks m = classify(&c, &dialect, scan->text + at, unusual, &quoting);
        seen.quotes |= m.quotes;
        seen.escapes |= m.escapes;
        seen.lines |= m.lines ^ m.newlines;
        seen.wrong = m.wrong;
        uint64_t newlines = m.newlines, ends = newlines | m.delimiters;
        write_marks(marks + count, ends, (uint32_t)at, count, at - scan->start);
        write_line_ends(line_end, newlines, ends, (uint32_t)count);
        line_end += __builtin_popcountll(newlines);
        count += (size_t)__builtin_popcountll(ends);
    }
    scan->record_count = (size_t)(line_end - scan->line_ends);
    scan->stopped = seen.wrong != 0;
    scan->quotes = seen.quotes != 0;
    scan->escapes = seen.escapes != 0;
    scan->breaks = seen.lines != 0;
}

KI_SIMD_INLINE ki_skim skim_records(const ki_dialect dialect, const char *text, size_t size,
                                    bool unusual) {
    ki_skim skim = {0};
    carry c = {.starts = 1};
    bool quoting = false;
    size_t at = 0;
    for (uint64_t wrong = 0; at < size && !wrong; at += 64) {
        masks m = classify(&c, &dialect, text + at, unusual, &quoting);
        size_t end = at + ki_bit_width(m.newlines | 1);
        skim.size = KI_MAX(skim.size, end & (0 - (size_t)(m.newlines != 0)));
        skim.records += (size_t)__builtin_popcountll(m.newlines);
        skim.lines += (size_t)__builtin_popcountll(m.lines);
        wrong = m.wrong;
    }
    skim.lines -= ki_count_byte(text + skim.size, at - skim.size, dialect.newline);
    return skim;
}

KI_INLINE bool is_unusual(const ki_dialect *dialect) {
    return dialect->escape || dialect->delimiter_size > 1 || dialect->skip_space;
}

KI_SIMD_INLINE void scan_any(const ki_dialect *dialect, ki_scan *scan) {
    if (is_unusual(dialect))
        scan_records(*dialect, scan, true);
    else
        scan_records(*dialect, scan, false);
}

KI_SIMD_INLINE ki_skim skim_any(const ki_dialect *dialect, ki_span text) {
    return is_unusual(dialect) ? skim_records(*dialect, text.data, text.size, true)
                               : skim_records(*dialect, text.data, text.size, false);
}

void ki_scan_records_wide(const ki_dialect *dialect, ki_scan *scan);
ki_skim ki_skim_records_wide(const ki_dialect *dialect, ki_span text);
