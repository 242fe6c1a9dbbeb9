/* The facts that --compact goes by: which narrow types would change a value. */
#pragma once

#include "column/vector.h"
#include "schema/facts.h"

/* For a value read with a decimal point; shift them by KI_COMMA_WIDTHS for a comma. */
ki_facts ki_width_of_value(ki_type type, ki_value value);
/* For both marks. It does not look for what is `known`. `room` holds the vector's values. */
ki_facts ki_width_of_vector(const ki_vector *vector, ki_facts known, ki_value *room);
