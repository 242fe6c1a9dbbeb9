/* Makes one of the library's allocations or disk calls fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FAULT_MEMORY, /* one allocation, or the start of one thread */
    FAULT_DISK,   /* one call that opens, reads, writes, syncs, renames or removes */
    FAULT_FULL,   /* every call that needs space, from one of them on */
    FAULT_KILL,   /* the process ends just before a disk call; so fork first */
} fault_kind;

/* Goes through the calls of a run, one for each run. */
typedef struct {
    fault_kind kind;
    bool every_call;  /* or only the first that comes by each chain of callers */
    bool no_exchange; /* as on a file system without RENAME_EXCHANGE */
    size_t next;      /* the number of calls to let pass */
    bool struck;      /* in the latest run */
    const char *call; /* where it did */
    bool seen[1 << 18];
} sweep;

/* In memory that forked children share. It lasts until the next call. */
sweep *sweep_start(fault_kind kind, bool every_call, bool no_exchange);
/* No fault strikes outside these two. */
void sweep_arm(void);
void sweep_disarm(void);
