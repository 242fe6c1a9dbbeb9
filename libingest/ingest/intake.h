/* The pipeline's first task: reads a block, types it, and adds it to the group that is filling. */
#pragma once

#include "ingest/flow.h"

/* Called with the lock, which it lets go of while it works. */
void ki_intake_block(ki_flow *p, ki_worker *worker);
/* The first block goes alone: it shows how long rows are, and a small member needs no threads. */
kingest_status ki_intake_start(ki_flow *p);
