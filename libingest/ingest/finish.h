/* From a table's staged segments to its finished parts. A piece whose chunks all have their final
 * type becomes a part by gaining a footer. Any other is copied, with the lagging chunks mended. */
#pragma once

#include "ingest/crew.h"
#include "ingest/table.h"
#include "store/output.h"

/* Leaves table number `id` staged, ready for ki_output_publish(), and fills in its bounds. */
kingest_status ki_finish_table(ki_crew *crew, ki_table *table, const ki_output *output, size_t id,
                               kingest_error *err);
