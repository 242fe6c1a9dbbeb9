#include "csv/scan.h"

#include <pthread.h>

#include "base/simd.h"

typedef uint32_t eight_marks __attribute__((vector_size(32)));

/* For each byte of a mask, the marks that its bits stand for. */
static eight_marks marks_of_byte[256];

static void fill_marks_of_byte(void) {
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1)
                marks_of_byte[byte][count++] = bit + 1;
}

/* Writes past the last mark rather than branch on how many there are. */
KI_SIMD_INLINE void write_marks(uint32_t *to, uint64_t bits, uint32_t base, bool dense) {
    if (dense) {
        for (unsigned i = 0; i < 64; i += 8) {
            uint8_t byte = (uint8_t)(bits >> i);
            eight_marks marks = marks_of_byte[byte] + (base + i);
            memcpy(to, &marks, sizeof marks);
            to += __builtin_popcount(byte);
        }
        return;
    }
    do {
        for (int i = 0; i < 4; i++, bits &= bits - 1)
            *to++ = base + 1 + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    } while (bits);
}

/* What the previous 64 bytes left open, each in bit 0 but for `inside`. */
typedef struct {
    uint64_t inside; /* all ones within quotes */
    uint64_t may_open;
    uint64_t closed;
    uint64_t closed_then_cr;
    uint64_t doubled;
} quoting;

/* Takes what is within quotes out of *ends, and returns the bytes that RFC 4180 does not allow. */
KI_SIMD_INLINE uint64_t follow_quotes(quoting *q, const char *text, uint64_t quotes,
                                      uint64_t newlines, uint64_t *ends) {
    uint64_t inside = ki_prefix_xor(quotes) ^ q->inside;
    uint64_t opens = quotes & inside, closes = quotes & ~inside;
    *ends &= ~inside;
    uint64_t after_close = closes << 1 | q->closed, strange = after_close & ~(*ends | quotes);
    uint64_t crs = strange & ki_mask_equal(text, '\r');
    uint64_t wrong = (opens & ~((*ends | closes) << 1 | q->may_open)) | (strange & ~crs) |
                     ((crs << 1 | q->closed_then_cr) & ~newlines);
    *q = (quoting){0 - (inside >> 63), (*ends | closes) >> 63, closes >> 63, crs >> 63,
                   q->doubled | (after_close & quotes)};
    return wrong;
}

KI_SIMD static void scan_records(const ki_dialect *dialect, ki_scan *scan) {
    const char delimiter = dialect->delimiter[0], newline = dialect->newline,
               quote = dialect->quote;
    uint32_t *marks = scan->marks, *line_end = scan->line_ends;
    size_t count = 1;
    quoting q = {.may_open = 1};
    uint64_t quotes_seen = 0, wrong = 0, quote_mask = quote ? ~(uint64_t)0 : 0;
    marks[0] = (uint32_t)scan->start;
    for (size_t at = scan->start, size = scan->size; at < size && !wrong; at += 64) {
        const char *text = scan->text + at;
        uint64_t newlines = ki_mask_equal(text, newline);
        uint64_t ends = newlines | ki_mask_equal(text, delimiter);
        uint64_t quotes = ki_mask_equal(text, quote) & quote_mask;
        quotes_seen |= quotes;
        if (quotes_seen) {
            wrong = follow_quotes(&q, text, quotes, newlines, &ends);
            ends &= (wrong - 1) & ~wrong;
        } else {
            q.may_open = ends >> 63;
        }
        /* The density so far is steady enough to predict, which that of one mask is not. */
        write_marks(marks + count, ends, (uint32_t)at, count * 14 > at - scan->start);
        newlines &= ends;
        uint32_t *next = line_end;
        line_end += __builtin_popcountll(newlines);
        do {
            for (int i = 0; i < 2; i++, newlines &= newlines - 1)
                *next++ = (uint32_t)count +
                          (uint32_t)__builtin_popcountll(ends & (newlines - 1) & ~newlines);
        } while (newlines);
        count += (size_t)__builtin_popcountll(ends);
    }
    scan->record_count = (size_t)(line_end - scan->line_ends);
    scan->stopped = wrong != 0;
    scan->quotes = quotes_seen != 0;
    scan->doubled_quotes = q.doubled != 0;
}

bool ki_scan_reads(ki_kernel kernel, const ki_dialect *dialect) {
    return kernel != KI_KERNEL_SCALAR && dialect->delimiter_size == 1 && !dialect->escape;
}

void ki_scan_records(const ki_dialect *dialect, ki_scan *scan) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_marks_of_byte);
    scan_records(dialect, scan);
}
