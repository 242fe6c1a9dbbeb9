/* Brings together the rows of partitions that are spread over the table.
 *
 * Neighbouring partitions share a "bin", as many as fit in memory. Each staged group is sorted, and
 * adds a block to the spill file of every bin that it has rows for. Then each file is loaded,
 * sorted and carved. A file that would outgrow memory ends, and its bin goes on in another; but for
 * text of very uneven length, that bin is one large partition. So every value is spilled once, and
 * one file is open at a time. */
#pragma once

#include "ingest/finisher.h"

kingest_status ki_scatter(ki_finisher *f, kingest_error *err);
