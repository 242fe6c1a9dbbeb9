/* Finds each row's partition, from the key columns alone. */
#pragma once

#include "ingest/finisher.h"

/* Fills in the finisher's census, and the hive's trails. Partitions are numbered as they first
 * appear, unless they are hash buckets. */
kingest_status ki_take_census(ki_finisher *f, kingest_error *err);
/* Sorts the rows of the task's group by partition, in the hand's arranger. Gives their numbers,
 * which are all 0 in a table without keys. */
kingest_status ki_sort_group(ki_finish_task *task, ki_vector *numbers);
