#include "column/decimal.h"

#include <pthread.h>

const double ki_exact_powers_of_ten[23] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                           1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                           1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

uint64_t ki_powers_of_five[KI_GREATEST_POWER - KI_LEAST_POWER + 1][2];

/* 1,024 bits: 5^342 takes 795, which leaves over 128 for the quotient. */
enum { LIMBS = 16 };

static void keep_top_bits(const uint64_t *number, int exponent) {
    int top = LIMBS - 1;
    while (!number[top])
        top--;
    int zeros = __builtin_clzll(number[top]);
    for (int word = 0; word < 2; word++) {
        unsigned __int128 pair =
            (unsigned __int128)number[top - word] << 64 | number[top - word - 1];
        ki_powers_of_five[exponent - KI_LEAST_POWER][word] = (uint64_t)((pair << zeros) >> 64);
    }
}

static void compute_powers(void) {
    uint64_t rising[LIMBS] = {[2] = 1}, falling[LIMBS] = {[LIMBS - 1] = (uint64_t)1 << 63};
    for (int exponent = 0; exponent <= KI_GREATEST_POWER; exponent++) {
        keep_top_bits(rising, exponent);
        unsigned __int128 carry = 0;
        for (int i = 0; i < LIMBS; i++, carry >>= 64) {
            carry += (unsigned __int128)rising[i] * 5;
            rising[i] = (uint64_t)carry;
        }
    }
    for (int exponent = -1; exponent >= KI_LEAST_POWER; exponent--) {
        uint64_t rest = 0;
        for (int i = LIMBS - 1; i >= 0; i--) {
            unsigned __int128 part = (unsigned __int128)rest << 64 | falling[i];
            falling[i] = (uint64_t)(part / 5);
            rest = (uint64_t)part - falling[i] * 5;
        }
        keep_top_bits(falling, exponent);
    }
}

void ki_decimal_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_powers);
}
