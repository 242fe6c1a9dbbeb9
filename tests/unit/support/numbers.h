/* The C library as the judge of our number readers. */
#pragma once

#include "column/lanes.h"

uint64_t bits_of(double real);
/* `text` is a number, and gives the float that strtof() does and the double that strtod() does. */
void assert_rounds_as_libc(const char *text);
/* What a fast reader took was spelled plainly, and has this value. */
void assert_plain_integer(ki_span cell, int64_t value);
void assert_plain_real(ki_span cell, ki_value value);
/* The same for each kind of lanes; adds to taken[kind] the cells that it took. */
void assert_lanes_right(const ki_cells *cells, size_t *taken);
