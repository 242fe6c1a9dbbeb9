/* The only code that differs by processor: 64 bytes in, a bit for each of them out. */
#pragma once

#include "base/cpu.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define KI_SIMD __attribute__((target("avx2,bmi,pclmul,popcnt")))

KI_SIMD KI_INLINE uint64_t ki_mask_equal(const char *text, char byte) {
    __m256i wanted = _mm256_set1_epi8(byte);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)text), wanted);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)(text + 32)), wanted);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

/* Bit i of the result is the XOR of bits 0 to i. */
KI_SIMD KI_INLINE uint64_t ki_prefix_xor(uint64_t bits) {
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

#elif defined(__aarch64__)
#include <arm_neon.h>

#define KI_SIMD

KI_INLINE uint64_t ki_mask_equal(const char *text, char byte) {
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t parts[4], wanted = vdupq_n_u8((uint8_t)byte);
    for (int i = 0; i < 4; i++)
        parts[i] = vandq_u8(vceqq_u8(vld1q_u8((const uint8_t *)text + 16 * i), wanted), weights);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

KI_INLINE uint64_t ki_prefix_xor(uint64_t bits) {
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

#else
#error "kingest builds on x86-64 and arm64"
#endif
