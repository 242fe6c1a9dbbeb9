/* What the processor offers, and the word-sized reads that the hot loops are made of. */
#pragma once

#include <string.h>

#include "base/error.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "kingest needs a little-endian processor"
#endif

#define KI_INLINE static inline __attribute__((always_inline))
#define KI_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define KI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For a static function of plain loops: also compiled for AVX2, which the loader picks if it can.
 * A resolver runs before ThreadSanitizer is ready. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define KI_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define KI_VECTORIZED
#endif

KI_INLINE uint64_t ki_load64(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

KI_INLINE void ki_store64(void *to, uint64_t word) {
    memcpy(to, &word, sizeof word);
}

/* How many bits hold `value`: 0 for 0. */
KI_INLINE unsigned ki_bit_width(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* A processor runs these up to some point. The second is AVX2 or NEON. */
typedef enum { KI_KERNEL_SCALAR, KI_KERNEL_SIMD, KI_KERNEL_AVX512 } ki_kernel;

const char *ki_kernel_name(ki_kernel kernel);
/* The kernel called `name`, or for NULL the best that this processor runs. */
kingest_status ki_kernel_pick(const char *name, ki_kernel *out, kingest_error *err);
