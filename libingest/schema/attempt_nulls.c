#include "schema/attempt.h"

#include "column/quick.h"

/* The commonest of ki_is_null_like(), without a branch. */
KI_INLINE bool is_na(const char *text, ki_cell cell) {
    uint64_t word = ki_first_digits(ki_load64(text + cell.start), KI_MIN(cell.size, 8));
    const uint64_t na = ki_load64("\0\0\0\0\0\0NA"), nan = ki_load64("\0\0\0\0\0nan"),
                   mixed = ki_load64("\0\0\0\0\0NaN");
    return ((cell.size == 2) & (word == na)) |
           ((cell.size == 3) & ((word == nan) | (word == mixed)));
}

KI_INLINE void take_out(ki_attempt *a, bool tokens) {
    const ki_cells all = a->cells;
    ki_cell *cells = (ki_cell *)a->converter->kept.data;
    uint32_t *rows = (uint32_t *)(cells + all.count);
    size_t null_like = 0, kept = 0;
    for (size_t first = 0; first < all.count; first += 64) {
        const ki_cell *some = all.cells + first;
        uint64_t bits = 0;
        for (size_t i = 0, count = KI_MIN(64, all.count - first); i < count; i++) {
            bool token = tokens && is_na(all.text, some[i]);
            bits |= (uint64_t)(!token & (ki_load64(&some[i]) >> 32 != 0)) << i;
            null_like += token;
        }
        ki_store64(a->valid + first / 8, bits);
        for (; bits; bits &= bits - 1, kept++) {
            rows[kept] = (uint32_t)first + (uint32_t)__builtin_ctzll(bits);
            cells[kept] = all.cells[rows[kept]];
        }
    }
    a->evidence.null_like = null_like;
    a->cells = (ki_cells){all.text, cells, kept};
    a->rows = rows;
}

KI_VECTORIZED static void take_out_nulls(ki_attempt *a, bool tokens) {
    if (tokens)
        take_out(a, true);
    else
        take_out(a, false);
}

void ki_attempt_take_out_nulls(ki_attempt *a, bool tokens) {
    enum { SAMPLE = 32, MANY = 3 };
    const ki_cells all = a->cells;
    size_t empty = 0, na = 0;
    for (size_t row = 0; all.count >= 4 * SAMPLE && row < SAMPLE; row++) {
        ki_cell cell = all.cells[row];
        empty += !cell.size;
        na += tokens && (all.text[cell.start] | 0x20) == 'n' && is_na(all.text, cell);
    }
    if (empty + na >= MANY)
        take_out_nulls(a, na != 0);
}
