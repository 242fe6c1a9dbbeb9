#include <pthread.h>

#include "csv/scan_kernel.h"

eight_marks ki_marks_of_byte[256];

static void fill_marks_of_byte(void) {
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned bit = 0, count = 0; bit < 8; bit++)
            if (byte >> bit & 1)
                ki_marks_of_byte[byte][count++] = bit + 1;
}

KI_SIMD void ki_scan_records(ki_kernel kernel, const ki_dialect *dialect, ki_scan *scan) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_marks_of_byte);
    if (kernel == KI_KERNEL_AVX512)
        ki_scan_records_wide(dialect, scan);
    else
        scan_any(dialect, scan);
}

KI_SIMD ki_skim ki_skim_records(ki_kernel kernel, const ki_dialect *dialect, ki_span text) {
    return kernel == KI_KERNEL_AVX512 ? ki_skim_records_wide(dialect, text)
                                      : skim_any(dialect, text);
}
