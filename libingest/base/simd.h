/* The only code that differs by processor. The kernels are written once, on these few operations
 * and on the compiler's vector types. Call KI_SIMD functions only if ki_kernel_pick() allows. */
#pragma once

#include "base/cpu.h"

#if defined(__x86_64__)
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
KI_SIMD_INLINE bool ki_any(ki_words words);
/* A count from 64, or a negative one, gives 0. */
KI_SIMD_INLINE ki_words ki_shift_left(ki_words words, ki_words counts);
KI_SIMD_INLINE ki_words ki_shift_right(ki_words words, ki_words counts);
/* Each word's bytes are digits from 0 to 9, the first in memory the most significant. */
KI_SIMD_INLINE ki_words ki_join_lanes(ki_words digits);
/* c - a * b, rounded once. */
KI_SIMD_INLINE ki_reals ki_less_product(ki_reals c, ki_reals a, ki_reals b);

#if defined(__x86_64__)

KI_SIMD_INLINE uint64_t ki_mask_equal(const char *text, char byte) {
    __m256i wanted = _mm256_set1_epi8(byte);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)text), wanted);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)(text + 32)), wanted);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

KI_SIMD_INLINE uint64_t ki_prefix_xor(uint64_t bits) {
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

KI_SIMD_INLINE bool ki_any(ki_words words) {
    return !_mm256_testz_si256((__m256i)words, (__m256i)words);
}

KI_SIMD_INLINE ki_words ki_shift_left(ki_words words, ki_words counts) {
    return (ki_words)_mm256_sllv_epi64((__m256i)words, (__m256i)counts);
}

KI_SIMD_INLINE ki_words ki_shift_right(ki_words words, ki_words counts) {
    return (ki_words)_mm256_srlv_epi64((__m256i)words, (__m256i)counts);
}

KI_SIMD_INLINE ki_words ki_join_lanes(ki_words digits) {
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(10 + (1 << 8)));
    __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 + (1 << 16)));
    return (ki_words)_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + ((ki_words)fours >> 32);
}

KI_SIMD_INLINE ki_reals ki_less_product(ki_reals c, ki_reals a, ki_reals b) {
    return _mm256_fnmadd_pd(a, b, c);
}

#else

KI_SIMD_INLINE uint64_t ki_mask_equal(const char *text, char byte) {
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t parts[4], wanted = vdupq_n_u8((uint8_t)byte);
    for (int i = 0; i < 4; i++)
        parts[i] = vandq_u8(vceqq_u8(vld1q_u8((const uint8_t *)text + 16 * i), wanted), weights);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

KI_SIMD_INLINE uint64_t ki_prefix_xor(uint64_t bits) {
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

KI_SIMD_INLINE bool ki_any(ki_words words) {
    return (words[0] | words[1]) != 0;
}

KI_SIMD_INLINE ki_words ki_shift_left(ki_words words, ki_words counts) {
    return (ki_words)vshlq_u64((uint64x2_t)words, (int64x2_t)counts) & (ki_words)(counts < 64);
}

KI_SIMD_INLINE ki_words ki_shift_right(ki_words words, ki_words counts) {
    return (ki_words)vshlq_u64((uint64x2_t)words, -(int64x2_t)counts) & (ki_words)(counts < 64);
}

KI_SIMD_INLINE ki_words ki_join_lanes(ki_words digits) {
    uint16x8_t pairs = ((uint16x8_t)digits * (1 + (10 << 8))) >> 8;
    uint32x4_t fours = ((uint32x4_t)pairs * (1 + (100 << 16))) >> 16;
    return (ki_words)vpaddlq_u32(fours * (uint32x4_t){10000, 1, 10000, 1});
}

KI_SIMD_INLINE ki_reals ki_less_product(ki_reals c, ki_reals a, ki_reals b) {
    return (ki_reals)vfmsq_f64((float64x2_t)c, (float64x2_t)a, (float64x2_t)b);
}

#endif
