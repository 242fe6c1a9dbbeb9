#include "parquet/chunk.h"

uint8_t *ki_plain_encode(ki_type type, const ki_value *values, size_t count, uint8_t *out) {
    if (ki_plain_width(type) == sizeof *values)
        return mempcpy(out, values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        if (type == KI_FLOAT32)
            memcpy(out + 4 * i, &(float){(float)values[i].real}, 4);
        else
            memcpy(out + 4 * i, &values[i].integer, 4);
    }
    return out + 4 * count;
}

void ki_plain_decode(ki_type type, const uint8_t *in, size_t count, ki_value *out) {
    if (ki_plain_width(type) == sizeof *out) {
        memcpy(out, in, count * sizeof *out);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        union {
            float real;
            int32_t integer;
        } narrow;
        memcpy(&narrow, in + 4 * i, 4);
        out[i] = type == KI_FLOAT32 ? (ki_value){.real = narrow.real} : (ki_value){narrow.integer};
    }
}
