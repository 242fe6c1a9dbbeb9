#include "base/cpu.h"

#if defined(__x86_64__)

static const char *const names[] = {"scalar", "avx2", "avx512"};

/* Those with VBMI2 also keep their clock rate under AVX-512. */
static ki_kernel best_kernel(void) {
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul")))
        return KI_KERNEL_SCALAR;
    bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
    return wide ? KI_KERNEL_AVX512 : KI_KERNEL_SIMD;
}

#else

static const char *const names[] = {"scalar", "neon"};

static ki_kernel best_kernel(void) {
    return KI_KERNEL_SIMD;
}

#endif

const char *ki_kernel_name(ki_kernel kernel) {
    return names[kernel];
}

kingest_status ki_kernel_pick(const char *name, ki_kernel *out, kingest_error *err) {
    ki_kernel best = best_kernel();
    for (*out = KI_KERNEL_SCALAR; *out <= best; ++*out)
        if (name ? strcmp(name, names[*out]) == 0 : *out == best)
            return KINGEST_OK;
    *out = best;
    return ki_fail(err, KINGEST_EUSAGE, "KINGEST_KERNEL is '%s'; here it can be from scalar to %s",
                   name, names[best]);
}
