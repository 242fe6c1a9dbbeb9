/* For simd.h alone. */
#pragma once

KI_SIMD_INLINE uint64_t ki_mask_equal(const char *text, char byte) {
    __m256i wanted = _mm256_set1_epi8(byte);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)text), wanted);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)(text + 32)), wanted);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

KI_SIMD_INLINE unsigned ki_nonzero(ki_words words) {
    return (unsigned)_mm256_movemask_pd((__m256d)(words == 0)) ^ 15;
}

KI_SIMD_INLINE void ki_load_pairs(const char *const from[KI_LANES], ki_words out[2]) {
    __m256i even = _mm256_loadu2_m128i((const __m128i *)from[2], (const __m128i *)from[0]);
    __m256i odd = _mm256_loadu2_m128i((const __m128i *)from[3], (const __m128i *)from[1]);
    out[0] = (ki_words)_mm256_unpacklo_epi64(even, odd);
    out[1] = (ki_words)_mm256_unpackhi_epi64(even, odd);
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
