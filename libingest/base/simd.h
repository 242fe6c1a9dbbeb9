/* The only code that differs by processor. The kernels are written once, on these few operations
 * and on the compiler's vector types. Call KI_SIMD functions only if ki_kernel_pick() allows.
 * A file that defines KI_WIDE first gets the same kernels for KI_KERNEL_AVX512. */
#pragma once

#include "base/buffer.h"
#include "base/cpu.h"

#if defined(__x86_64__) && defined(KI_WIDE)
#include <immintrin.h>
#define KI_SIMD                                                                                    \
    __attribute__((target("avx512bw,avx512dq,avx512vl,avx512vbmi2,fma,bmi,bmi2,pclmul,popcnt")))
#define KI_LANES 8
#elif defined(__x86_64__)
#include <immintrin.h>
#define KI_SIMD __attribute__((target("avx2,fma,bmi,bmi2,pclmul,popcnt")))
#define KI_LANES 4
#elif defined(__aarch64__)
#include <arm_neon.h>
#define KI_SIMD
#define KI_LANES 2
#else
#error "kingest builds on x86-64 and arm64"
#endif

typedef uint64_t ki_words __attribute__((vector_size(8 * KI_LANES)));
typedef int64_t ki_signed_words __attribute__((vector_size(8 * KI_LANES)));
typedef uint8_t ki_word_bytes __attribute__((vector_size(8 * KI_LANES)));
typedef double ki_reals __attribute__((vector_size(8 * KI_LANES)));

#define KI_SIMD_INLINE KI_SIMD KI_INLINE

/* A bit for each of 64 bytes that equals `byte`. */
KI_SIMD_INLINE uint64_t ki_mask_equal(const char *text, char byte);
/* Bit i of the result is the XOR of bits 0 to i. */
KI_SIMD_INLINE uint64_t ki_prefix_xor(uint64_t bits);
/* A bit for each word that is not 0. */
KI_SIMD_INLINE unsigned ki_nonzero(ki_words words);
/* The 16 bytes at each of `from`, as two words in its lane. */
KI_SIMD_INLINE void ki_load_pairs(const char *const from[KI_LANES], ki_words out[2]);
/* A count from 64, or a negative one, gives 0. */
KI_SIMD_INLINE ki_words ki_shift_left(ki_words words, ki_words counts);
KI_SIMD_INLINE ki_words ki_shift_right(ki_words words, ki_words counts);
/* Each word's bytes are digits from 0 to 9, the first in memory the most significant. */
KI_SIMD_INLINE ki_words ki_join_lanes(ki_words digits);
/* c - a * b, rounded once. */
KI_SIMD_INLINE ki_reals ki_less_product(ki_reals c, ki_reals a, ki_reals b);

#if defined(__x86_64__)
KI_SIMD_INLINE uint64_t ki_prefix_xor(uint64_t bits) {
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}
#endif

#if KI_LANES == 8
#include "base/simd_avx512.h"
#elif KI_LANES == 4
#include "base/simd_avx2.h"
#else
#include "base/simd_neon.h"
#endif
