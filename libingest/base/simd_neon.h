/* For simd.h alone. */
#pragma once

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

KI_SIMD_INLINE unsigned ki_nonzero(ki_words words) {
    return (unsigned)(words[0] != 0) | (unsigned)(words[1] != 0) << 1;
}

KI_SIMD_INLINE void ki_load_pairs(const char *const from[KI_LANES], ki_words out[2]) {
    uint64x2_t even = (uint64x2_t)vld1q_u8((const uint8_t *)from[0]);
    uint64x2_t odd = (uint64x2_t)vld1q_u8((const uint8_t *)from[1]);
    out[0] = (ki_words)vzip1q_u64(even, odd);
    out[1] = (ki_words)vzip2q_u64(even, odd);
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
