#include "base/base64.h"

void ki_base64(const void *bytes, size_t count, char *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < count; at += 3) {
        uint8_t three[3] = {0};
        size_t taken = KI_MIN(3, count - at);
        memcpy(three, (const char *)bytes + at, taken);
        unsigned bits = (unsigned)three[0] << 16 | (unsigned)three[1] << 8 | three[2];
        for (size_t i = 0; i < 4; i++)
            *out++ = (char)(i <= taken ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
}
