/* Bringing a stored vector up to a type that later cells decided. */
#pragma once

#include "schema/convert.h"

/* Gives the vector the type that `facts` decide, with the values that ki_convert() would have made
 * of its cells under them. ki_can_mend() must hold. Adds to *losses. */
kingest_status ki_mend(ki_converter *converter, const ki_rules *rules, ki_facts facts,
                       bool among_commas, ki_vector *vector, uint32_t *losses, ki_arena *arena,
                       kingest_error *err);
