/* From a table's staged segments to its finished parts. A piece whose chunks all have their final
 * type becomes a part by gaining a footer. Any other is copied, with the lagging chunks mended.
 *
 * Where parts must end at given rows, only the row groups that straddle an end are encoded anew
 * (carve.h). To partition, a census of the keys comes first (census.h), and rows that are not yet
 * in order go through spill files (scatter.h). */
#pragma once

#include "ingest/crew.h"
#include "ingest/table.h"
#include "store/output.h"

/* Leaves table number `id` staged, ready for ki_output_add_table(). KINGEST_EUSAGE, for too many
 * partitions or parts, concerns this table alone. */
kingest_status ki_finish_table(ki_crew *crew, ki_table *table, const ki_output *output, size_t id,
                               kingest_error *err);
