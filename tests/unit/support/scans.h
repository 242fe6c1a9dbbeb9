/* Reads CSV text and writes down what was found. */
#pragma once

#include "csv/reader.h"

/* Each column's cells, the bad rows and the repeats of the header, as one string to free; or
 * "refused". */
char *describe_scan(ki_span text, const ki_layout *layout, ki_kernel kernel, bool pad,
                    size_t block_size);
/* One for each value of a byte. */
ki_dialect some_dialect(unsigned bits);
ki_kernel best_kernel(void);
