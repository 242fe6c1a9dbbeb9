#define KI_WIDE
#include "csv/scan_kernel.h"

KI_SIMD void ki_scan_records_wide(const ki_dialect *dialect, ki_scan *scan) {
    scan_any(dialect, scan);
}

KI_SIMD ki_skim ki_skim_records_wide(const ki_dialect *dialect, ki_span text) {
    return skim_any(dialect, text);
}
