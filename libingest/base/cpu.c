#include "base/cpu.h"

static const char *const names[] = {"scalar", "avx2", "neon"};

static ki_kernel best_kernel(void) {
#if defined(__x86_64__)
    bool able = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
    return able ? KI_KERNEL_AVX2 : KI_KERNEL_SCALAR;
#elif defined(__aarch64__)
    return KI_KERNEL_NEON;
#else
    return KI_KERNEL_SCALAR;
#endif
}

const char *ki_kernel_name(ki_kernel kernel) {
    return names[kernel];
}

kingest_status ki_kernel_pick(const char *name, ki_kernel *out, kingest_error *err) {
    *out = best_kernel();
    if (name && strcmp(name, names[KI_KERNEL_SCALAR]) == 0)
        *out = KI_KERNEL_SCALAR;
    if (name && strcmp(name, names[*out]) != 0)
        return ki_fail(err, KINGEST_EUSAGE, "KINGEST_KERNEL is '%s'; here it can be scalar or %s",
                       name, names[*out]);
    return KINGEST_OK;
}
