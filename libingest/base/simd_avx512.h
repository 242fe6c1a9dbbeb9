/* For simd.h alone. */
#pragma once

KI_SIMD_INLINE uint64_t ki_mask_equal(const char *text, char byte) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(text), _mm512_set1_epi8(byte));
}

KI_SIMD_INLINE unsigned ki_nonzero(ki_words words) {
    return _mm512_test_epi64_mask((__m512i)words, (__m512i)words);
}

KI_SIMD_INLINE __m512i ki_load_every_other(const char *const *from) {
    __m256i low = _mm256_loadu2_m128i((const __m128i *)from[2], (const __m128i *)from[0]);
    __m256i high = _mm256_loadu2_m128i((const __m128i *)from[6], (const __m128i *)from[4]);
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

KI_SIMD_INLINE void ki_load_pairs(const char *const from[KI_LANES], ki_words out[2]) {
    __m512i even = ki_load_every_other(from), odd = ki_load_every_other(from + 1);
    out[0] = (ki_words)_mm512_unpacklo_epi64(even, odd);
    out[1] = (ki_words)_mm512_unpackhi_epi64(even, odd);
}

KI_SIMD_INLINE ki_words ki_shift_left(ki_words words, ki_words counts) {
    return (ki_words)_mm512_sllv_epi64((__m512i)words, (__m512i)counts);
}

KI_SIMD_INLINE ki_words ki_shift_right(ki_words words, ki_words counts) {
    return (ki_words)_mm512_srlv_epi64((__m512i)words, (__m512i)counts);
}

KI_SIMD_INLINE ki_words ki_join_lanes(ki_words digits) {
    __m512i pairs = _mm512_maddubs_epi16((__m512i)digits, _mm512_set1_epi16(10 + (1 << 8)));
    __m512i fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(100 + (1 << 16)));
    return (ki_words)_mm512_mul_epu32(fours, _mm512_set1_epi64(10000)) + ((ki_words)fours >> 32);
}

KI_SIMD_INLINE ki_reals ki_less_product(ki_reals c, ki_reals a, ki_reals b) {
    return _mm512_fnmadd_pd(a, b, c);
}

/* Only here: writes `base` plus the number of each set bit. It writes 16 values at least, or 32 if
 * `many`. */
KI_SIMD_INLINE void ki_write_bit_numbers(uint32_t *to, uint64_t bits, uint32_t base, bool many) {
    const ki_words eights = {0, 1, 2, 3, 4, 5, 6, 7};
    __m512i numbers = _mm512_maskz_compress_epi8(
        bits, (__m512i)(eights * 0x0808080808080808U + 0x0706050403020100U));
    int count = KI_MAX(__builtin_popcountll(bits), 16 << many);
    for (int i = 0; i < count; i += 16) {
        __m512i wide = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(numbers));
        _mm512_storeu_si512(to + i, _mm512_add_epi32(wide, _mm512_set1_epi32((int)base)));
        numbers = _mm512_alignr_epi32(numbers, numbers, 4);
    }
}
