#pragma once

#include <stddef.h>

#define KI_MAX_THREADS 64

/* The cores that this process may use, by its affinity and its container's quota. */
size_t ki_usable_cores(void);
