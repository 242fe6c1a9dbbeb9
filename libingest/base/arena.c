#include "base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE (2 * KI_MIB)
#define SLAB_SIZE (2 * HUGE_PAGE)
#define OVERHEAD (sizeof(ki_slab) + KI_SLACK)

struct ki_slab {
    ki_slab *next;
    size_t size;
};

void *ki_alloc_huge(size_t size) {
    void *memory;
    if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
        return NULL;
    (void)madvise(memory, size, MADV_HUGEPAGE); /* only advice */
    return memory;
}

static ki_slab *take_slab(ki_pool *pool, size_t size) {
    pthread_mutex_lock(&pool->lock);
    ki_slab *slab = size == SLAB_SIZE ? pool->spare : NULL;
    if (slab)
        pool->spare = slab->next;
    pthread_mutex_unlock(&pool->lock);
    if (!slab)
        slab = ki_alloc_huge(size);
    if (slab)
        slab->size = size;
    return slab;
}

/* A word that is read from a block's last byte must not reach the next block, which another thread
 * may be writing. */
static size_t padded(size_t size) {
    return (size + 7 + 7) & ~(size_t)7;
}

void *ki_arena_reserve(ki_arena *arena, size_t size) {
    size = padded(size);
    if (!arena->slabs || size > arena->room) {
        ki_slab *slab = take_slab(arena->pool, KI_MAX(SLAB_SIZE, size + OVERHEAD));
        if (!slab)
            return NULL;
        slab->next = arena->slabs;
        arena->slabs = slab;
        arena->used += arena->room;
        arena->next = (char *)(slab + 1);
        arena->room = slab->size - OVERHEAD;
    }
    return arena->next;
}

void ki_arena_commit(ki_arena *arena, size_t size) {
    size = padded(size);
    arena->next += size;
    arena->room -= size;
    arena->used += size;
}

void *ki_arena_alloc(ki_arena *arena, size_t size) {
    void *memory = ki_arena_reserve(arena, size);
    if (memory)
        ki_arena_commit(arena, size);
    return memory;
}

void ki_arena_reset(ki_arena *arena) {
    ki_pool *pool = arena->pool;
    for (ki_slab *slab = arena->slabs, *next; slab; slab = next) {
        next = slab->next;
        if (slab->size != SLAB_SIZE) {
            free(slab);
            continue;
        }
        pthread_mutex_lock(&pool->lock);
        slab->next = pool->spare;
        pool->spare = slab;
        pthread_mutex_unlock(&pool->lock);
    }
    *arena = (ki_arena){.pool = pool};
}

void ki_pool_free(ki_pool *pool) {
    for (ki_slab *next; pool->spare; pool->spare = next) {
        next = pool->spare->next;
        free(pool->spare);
    }
}
