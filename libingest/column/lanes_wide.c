#define KI_WIDE
#include "column/lanes_kernel.h"

KI_SIMD size_t ki_lanes_read_wide(ki_lanes_kind kind, const ki_cells *cells, size_t row, char mark,
                                  ki_value *out) {
    return read_lanes(kind, cells, row, mark, out);
}
