#include "column/lanes_kernel.h"

KI_SIMD size_t ki_lanes_read(ki_kernel kernel, ki_lanes_kind kind, const ki_cells *cells,
                             size_t row, char mark, ki_value *out) {
    return kernel == KI_KERNEL_AVX512 ? ki_lanes_read_wide(kind, cells, row, mark, out)
                                      : read_lanes(kind, cells, row, mark, out);
}
