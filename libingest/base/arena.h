/* Bump allocation from slabs that go back to a shared pool, so memory is faulted in only once. */
#pragma once

#include <pthread.h>

#include "base/buffer.h"

typedef struct ki_slab ki_slab;

/* Safe on any thread. Start from {PTHREAD_MUTEX_INITIALIZER}. */
typedef struct {
    pthread_mutex_t lock;
    ki_slab *spare;
} ki_pool;

/* For one thread at a time. Start from {pool}. */
typedef struct {
    ki_pool *pool;
    ki_slab *slabs;
    char *next;
    size_t room;
    size_t used;
} ki_arena;

/* Room for `size` bytes and KI_SLACK more, aligned for any value, or NULL. It is the caller's only
 * as far as ki_arena_commit() then says. */
void *ki_arena_reserve(ki_arena *arena, size_t size);
void ki_arena_commit(ki_arena *arena, size_t size);
void *ki_arena_alloc(ki_arena *arena, size_t size);
/* Gives all slabs back. */
void ki_arena_reset(ki_arena *arena);
void ki_pool_free(ki_pool *pool);

/* Large memory on huge pages where the system has them. Release it with free(). */
void *ki_alloc_huge(size_t size);
