#include "inject.h"

#include <cJSON.h>
#include <errno.h>
#include <execinfo.h>
#include <fts.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/hash.h"

#define CALLERS 3
/* These tiny runs never reach further into the room for a longest line, which ASan would take most
 * of their time to poison. */
#define LARGEST_BLOCK (4 * KI_MIB)

static sweep *current;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool armed;
static size_t calls;

sweep *sweep_start(fault_kind kind, bool every_call, bool no_exchange) {
    sweep_disarm(); /* in case the last one crashed */
    if (current)
        (void)munmap(current, sizeof *current);
    current =
        mmap(NULL, sizeof *current, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (current == MAP_FAILED)
        abort();
    current->kind = kind;
    current->every_call = every_call;
    current->no_exchange = no_exchange;
    cJSON_InitHooks(&(cJSON_Hooks){malloc, free}); /* this malloc is the wrapper */
    return current;
}

void sweep_arm(void) {
    calls = 0;
    current->struck = false;
    armed = true;
}

void sweep_disarm(void) {
    armed = false;
}

static bool comes_by_a_new_way(void) {
    void *frames[CALLERS + 2];
    uint64_t hash = 0;
    for (int count = backtrace(frames, KI_COUNT(frames)); count--;)
        hash = ki_hash_evenly((uintptr_t)frames[count], hash);
    bool *seen = &current->seen[hash % KI_COUNT(current->seen)], fresh = !*seen;
    *seen = true;
    return fresh;
}

typedef enum { ALLOCATES, NEEDS_SPACE, TOUCHES_DISK } call_kind;

static bool strikes(call_kind kind, const char *call) {
    if (!armed || (kind == ALLOCATES) != (current->kind == FAULT_MEMORY) ||
        (current->kind == FAULT_FULL && kind != NEEDS_SPACE))
        return false;
    pthread_mutex_lock(&lock);
    bool strike = current->struck && current->kind == FAULT_FULL;
    /* Each rename leaves another state behind. */
    if (!current->struck && ++calls > current->next &&
        (current->every_call || strstr(call, "rename") || comes_by_a_new_way())) {
        strike = current->struck = true;
        current->next = calls;
        current->call = call;
        if (current->kind == FAULT_KILL)
            _exit(0);
    }
    pthread_mutex_unlock(&lock);
    if (strike)
        errno = kind == ALLOCATES ? ENOMEM : kind == NEEDS_SPACE ? ENOSPC : EIO;
    return strike;
}

/* NOLINTBEGIN: the linker fixes these names, and the arguments are types and lists */
#define WRAP(name, kind, type, failure, parameters, success)                                       \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        __typeof__(__real_##name) *real __attribute__((unused)) = __real_##name;                   \
        return strikes(kind, #name) ? (failure) : (success);                                       \
    }

typedef const char *text;

/* clang-format off */
WRAP(malloc, ALLOCATES, void *, NULL, (size_t a), real(a))
WRAP(calloc, ALLOCATES, void *, NULL, (size_t a, size_t b), real(a, b))
WRAP(realloc, ALLOCATES, void *, NULL, (void *a, size_t b), real(a, b))
WRAP(reallocarray, ALLOCATES, void *, NULL, (void *a, size_t b, size_t c), real(a, b, c))
WRAP(posix_memalign, ALLOCATES, int, ENOMEM, (void **a, size_t b, size_t c),
     real(a, b, KI_MIN(c, LARGEST_BLOCK)))
WRAP(strdup, ALLOCATES, char *, NULL, (text a), real(a))
WRAP(strndup, ALLOCATES, char *, NULL, (text a, size_t b), real(a, b))
WRAP(vasprintf, ALLOCATES, int, -1, (char **a, text b, va_list c), real(a, b, c))
WRAP(tsearch, ALLOCATES, void *, NULL, (void *a, void **b, void *c), real(a, b, c))
WRAP(fopen64, ALLOCATES, FILE *, NULL, (text a, text b), real(a, b))
WRAP(fts64_open, ALLOCATES, FTS *, NULL, (char **a, int b, void *c), real(a, b, c))
WRAP(ZSTD_createCCtx, ALLOCATES, void *, NULL, (void), real())
WRAP(ZSTD_createDCtx, ALLOCATES, void *, NULL, (void), real())
WRAP(pthread_create, ALLOCATES, int, EAGAIN, (void *a, void *b, void *c, void *d), real(a, b, c, d))

WRAP(write, NEEDS_SPACE, ssize_t, -1, (int a, void *b, size_t c), real(a, b, c))
WRAP(pwrite64, NEEDS_SPACE, ssize_t, -1, (int a, void *b, size_t c, off_t d), real(a, b, c, d))
WRAP(writev, NEEDS_SPACE, ssize_t, -1, (int a, void *b, int c), real(a, b, c))
WRAP(mkdir, NEEDS_SPACE, int, -1, (text a, mode_t b), real(a, b))
WRAP(mkdirat, NEEDS_SPACE, int, -1, (int a, text b, mode_t c), real(a, b, c))
WRAP(link, NEEDS_SPACE, int, -1, (text a, text b), real(a, b))
/* No power is cut here, so a real sync would only take time. */
WRAP(fsync, NEEDS_SPACE, int, -1, (int a), a - a)
WRAP(syncfs, NEEDS_SPACE, int, -1, (int a), a - a)
WRAP(open64, TOUCHES_DISK, int, -1, (text a, int b, mode_t c), real(a, b, c))
WRAP(pread64, TOUCHES_DISK, ssize_t, -1, (int a, void *b, size_t c, off_t d), real(a, b, c, d))
WRAP(close, TOUCHES_DISK, int, (real(a), errno = EIO, -1), (int a), real(a))
WRAP(unlink, TOUCHES_DISK, int, -1, (text a), real(a))
WRAP(rename, TOUCHES_DISK, int, -1, (text a, text b), real(a, b))
WRAP(renameat, TOUCHES_DISK, int, -1, (int a, text b, int c, text d), real(a, b, c, d))
WRAP(renameat2, TOUCHES_DISK, int, -1, (int a, text b, int c, text d, unsigned e),
     current->no_exchange ? (errno = EINVAL, -1) : real(a, b, c, d, e))
/* clang-format on */
/* NOLINTEND */
