/* The rows of a sample, chosen by their numbers alone. Each row's ticket is its number times the
 * golden ratio, less the whole part, which spreads the low tickets evenly over any run or period of
 * rows. At level n, the lowest 2^-n of the tickets are drawn. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t rows;
    uint64_t distance;
} ki_stride;

typedef struct {
    uint64_t row;
    uint64_t ticket;
    unsigned level;
    ki_stride up; /* the fewest rows that raise a ticket by less than the limit, or lower it */
    ki_stride down;
} ki_draw;

/* What the drawn tickets are below. */
static inline uint64_t ki_draw_limit(unsigned level) {
    return (uint64_t)1 << (63 - level);
}

static inline uint64_t ki_draw_ticket(uint64_t row) {
    return row * 0x4F1BBCDCBFA53E0BU % ki_draw_limit(0);
}

/* At level 0, which draws every row. */
static inline ki_draw ki_draw_from(uint64_t row) {
    uint64_t step = ki_draw_ticket(1);
    return (ki_draw){row, ki_draw_ticket(row), 0, {1, step}, {1, ki_draw_limit(0) - step}};
}

/* By the three-gap theorem, the next row is one stride away, or the other, or both. */
static inline void ki_draw_next(ki_draw *draw) {
    uint64_t up = draw->ticket < draw->down.distance;
    uint64_t down = draw->ticket + draw->up.distance >= ki_draw_limit(draw->level);
    draw->row += up * draw->up.rows + down * draw->down.rows;
    draw->ticket += up * draw->up.distance - down * draw->down.distance;
}

/* Goes on to the first row, from the one in hand, that `level` draws. */
static inline void ki_draw_narrow(ki_draw *draw, unsigned level) {
    for (; draw->level < level; draw->level++) {
        uint64_t limit = ki_draw_limit(draw->level + 1);
        while (draw->ticket >= limit)
            ki_draw_next(draw);
        while (draw->up.distance >= limit || draw->down.distance >= limit) {
            int up = draw->up.distance > draw->down.distance;
            ki_stride *longer = up ? &draw->up : &draw->down, other = up ? draw->down : draw->up;
            *longer = (ki_stride){longer->rows + other.rows, longer->distance - other.distance};
        }
    }
}
